#pragma once

#include "judge/bench.h"
#include "syntax/source.h"

namespace regreen {

// Breaks `paths` beyond parsing, and says whether the run that gave `unbroken` then goes any differently.
Result<bool> notices_breakage(Bench& bench, const Strings& paths, const Ledger& unbroken);

// Whether a test imports one of `paths`. A test that runs a file or reads it as data may fail alike however it is
// broken.
bool would_fail_to_load(const std::vector<Source>& tests, const Strings& paths);

// The error for tests that should notice, and do not.
tl::unexpected<Error> reads_another_copy(const Bench& bench, const Strings& paths);

}  // namespace regreen

#pragma once

#include "judge/bench.h"

namespace regreen {

// Breaks `paths` beyond parsing, and says whether the run that gave `unbroken` then goes any differently.
Result<bool> notices_breakage(Bench& bench, const Strings& paths, const Ledger& unbroken);

// The error for tests that do not.
tl::unexpected<Error> reads_another_copy(const Bench& bench, const Strings& paths);

}  // namespace regreen

#pragma once

#include "syntax/source.h"
#include "testing/test_session.h"

namespace regreen {

// Breaks `paths` beyond parsing, and says whether the run that gave `unbroken` then goes any differently.
Result<bool> notices_breakage(TestSession& session, const Strings& paths, const TestReport& unbroken);

// Whether a test imports one of `paths`. A test that runs a file or reads it as data may fail alike however it is
// broken.
bool would_fail_to_load(const std::vector<Source>& tests, const Strings& paths);

// The error for tests that should notice, and do not.
tl::unexpected<Error> reads_another_copy(const TestSession& session, const Strings& paths);

}  // namespace regreen

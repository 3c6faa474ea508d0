#pragma once

#include "syntax/source.h"
#include "testing/test_session.h"

namespace regreen {

// Gives `paths` a syntax error, and returns whether the result then differs from `unbroken`.
Result<bool> notices_breakage(TestSession& session, const Strings& paths, const TestReport& unbroken,
                              const TestOptions& options = {});

// Whether a test imports any of `paths`. A test that only executes a file or reads it as data may fail in the same way
// whether or not the file is broken.
bool would_fail_to_load(const std::vector<Source>& tests, const Strings& paths);

// The error for tests that do not notice when `paths` are broken.
tl::unexpected<Error> reads_another_copy(const TestSession& session, const Strings& paths);

}  // namespace regreen

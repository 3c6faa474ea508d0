#pragma once

// --leave-out, for tests that fail already and have nothing to do with the task.

#include "judge/check.h"
#include "testing/test_report.h"

namespace regreen {

// Fails for a name that stands for no test of the baseline.
Result<> check_names_to_leave_out(const Strings& names, const TestReport& baseline);

// Says what was left out, and how to leave out a test that may be unrelated.
Check left_out_tests_check();

}  // namespace regreen

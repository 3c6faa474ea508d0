#pragma once

// In a long suite, a repair first meets the failing tests and those that run the code which it changes.

#include "judge/check_context.h"

namespace regreen {

// A shorter run is mostly start-up, which a selection would only repeat.
inline bool is_long(const TestReport& report) { return report.exit.time >= Seconds(5); }

// Runs those tests on the change, and gives that run if it shows a failure. Otherwise the whole command must run.
// `whole` has the command and its baseline.
Result<std::optional<TestRunPair>> failing_affected_tests(CheckContext& context, const TestRunPair& whole);

// Adds the tests that fail in a run of the whole command to those that later changes meet first.
void remember_failures(TaskContext& task, const TestReport& report);

}  // namespace regreen

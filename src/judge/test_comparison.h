#pragma once

#include "judge/check_context.h"
#include "judge/edited_tests.h"
#include "judge/old_tests.h"

namespace regreen {

// Both versions of the tests that a change edits, each run once and ready to run again.
struct TestComparison {
  OldTests& old;
  TestSession& session;  // of the new tests
  TestReport report;
  FileOverlay overlay;
};

// The commands that may run the edited tests, the likeliest first: the task's own, and then the project's usual
// command.
Result<std::vector<TestCommand>> commands_that_may_run(const EditedTests& edited, CheckContext& context);

Result<TestComparison> run_both_versions(const TestCommand& command, CheckContext& context);

}  // namespace regreen

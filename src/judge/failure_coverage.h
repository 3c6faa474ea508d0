#pragma once

#include "judge/task_context.h"

namespace regreen {

bool can_measure_coverage(const TestReport& report);

// A run that measures coverage of the tests that fail in the baseline, and of passing tests to compare them with: all,
// or in a long suite those nearest to the failing tests.
Result<TestReport> measure_failures(TaskContext& task, const FileOverlay& overlay);

// The same on the task's base, measured once. It has no tests and no coverage where a run would tell nothing.
Result<const TestReport*> baseline_coverage(TaskContext& task);

}  // namespace regreen

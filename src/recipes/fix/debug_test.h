#pragma once

#include "judge/task_context.h"
#include "propose/tools.h"

namespace regreen {

// Runs the task's own test command on the draft and the model's scratch edits, so that the model's code gets the same
// interpreter, settings and confinement as any attempt.
Result<std::string> debug_test(TaskContext& task, const Draft& draft, const DebugRun& run);

}  // namespace regreen

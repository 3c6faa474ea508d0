#pragma once

#include "recipes/enzyme/mutation_runner.h"

namespace regreen::enzyme {

// Records the file again with the stubs that `recording` plans, if it plans any, and adds the result to `recording`.
Result<> add_recording_with_stubs(MutationRunner& runner, const FileVersion& version, RunResult& recording);

}  // namespace regreen::enzyme

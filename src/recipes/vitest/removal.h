#pragma once

#include "recipes/vitest/job.h"

namespace regreen::vitest {

// The migration's follow-up: one task that takes Jest out of the project. Nothing while a test file is left on Jest.
Result<std::optional<Recipe>> removal_recipe(const Project& project, const RunState& state, const Notify& notify);

}  // namespace regreen::vitest

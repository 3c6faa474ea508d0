#pragma once

#include "judge/task.h"
#include "recipes/options.h"

namespace regreen::pytest {

// A task for each file of tests. Files that share a TestCase or its hooks can only move together, and are one task.
Result<std::vector<Task>> tasks_for(const Project& project, const RecipeOptions& options, const FileOverlay& base);

// The named files with tests that unittest cannot find.
Result<Strings> files_for_pytest_only(const Project& project, const RecipeOptions& options);

}  // namespace regreen::pytest

#pragma once

#include "engine/recipe.h"
#include "recipes/options.h"

namespace regreen::vitest {

constexpr std::string_view kRecipeName = "jest-to-vitest";

// Move the tests in `options.files` from Jest to Vitest. Each file is a task.
Result<Recipe> recipe(const Project& project, const RecipeOptions& options);

}  // namespace regreen::vitest

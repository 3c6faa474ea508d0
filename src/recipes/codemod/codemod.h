#pragma once

#include "engine/recipe.h"
#include "recipes/options.h"

namespace regreen::codemod {

constexpr std::string_view kRecipeName = "codemod";

// Write the codemod for the example in each of the folders `options.files`.
Result<Recipe> writing_recipe(const Project& project, const RecipeOptions& options);

// Apply the codemod in the folder `options.recipe` to `options.files`. Each file is a task.
Result<Recipe> applying_recipe(const Project& project, const RecipeOptions& options);

}  // namespace regreen::codemod

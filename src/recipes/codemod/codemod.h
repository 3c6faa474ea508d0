#pragma once

#include "engine/recipe.h"
#include "recipes/options.h"

namespace regreen::codemod {

constexpr std::string_view kRecipeName = "codemod";

// Write the codemod for the example in each of the folders `options.files`.
Result<Recipe> writing(const Project& project, const RecipeOptions& options);

// Judge the codemods that those folders hold. No commit is needed, and `revision` is not looked at.
Result<Recipe> verification(const Project& project, const RecipeOptions& options, const std::string& revision);

// Apply the codemod in the folder `options.recipe` to the files at these paths. Each file is a task.
Result<Recipe> migration(const Project& project, const RecipeOptions& options);
Result<Recipe> verification_of_migration(const Project& project, const RecipeOptions& options,
                                         const std::string& revision);

}  // namespace regreen::codemod

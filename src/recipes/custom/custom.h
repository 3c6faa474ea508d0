#pragma once

#include "engine/recipe.h"
#include "recipes/options.h"

namespace regreen::custom {

// Carry out the recipe in the folder `options.recipe` on the files at these paths. Each file is a task.
Result<Recipe> migration(const Project& project, const RecipeOptions& options);

// The same tasks as they stood at `revision`, each with what has been done about it since.
Result<Recipe> verification(const Project& project, const RecipeOptions& options, const std::string& revision);

}  // namespace regreen::custom

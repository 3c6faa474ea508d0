#pragma once

#include "engine/recipe.h"
#include "recipes/options.h"

namespace regreen::custom {

// The recipe in the folder `options.recipe`, on the files at these paths. Each file is a task.
Result<Recipe> recipe(const Project& project, const RecipeOptions& options);

}  // namespace regreen::custom

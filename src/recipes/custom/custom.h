#pragma once

#include "engine/recipe.h"
#include "recipes/options.h"

namespace regreen::custom {

// Apply the recipe in the folder `options.recipe` to `options.files`. Each file is a task.
Result<Recipe> recipe(const Project& project, const RecipeOptions& options);

}  // namespace regreen::custom

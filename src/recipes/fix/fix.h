#pragma once

#include <optional>
#include <string>

#include "engine/recipe.h"
#include "recipes/options.h"

namespace regreen {

// Make the failing tests pass by editing the files.
Result<Recipe> fix_recipe(const Project& project, const RecipeOptions& options);

}  // namespace regreen

#pragma once

#include <optional>
#include <string>

#include "engine/recipe.h"
#include "recipes/options.h"

namespace regreen {

// Make the failing tests pass by editing the named files, or the code that the tests run.
Result<Recipe> fix_recipe(const Project& project, const RecipeOptions& options);

}  // namespace regreen

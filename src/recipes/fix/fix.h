#pragma once

#include <optional>
#include <string>

#include "engine/recipe.h"
#include "recipes/options.h"

namespace regreen {

// Make the failing tests pass by editing the files.
Result<Recipe> fix_recipe(const Project& project, const RecipeOptions& options);

// The same task as it stood at `revision`, with what has been done about it since.
Result<Recipe> fix_verification(const Project& project, const RecipeOptions& options, const std::string& revision);

}  // namespace regreen

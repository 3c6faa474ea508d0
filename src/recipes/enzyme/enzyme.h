#pragma once

#include <optional>
#include <string>

#include "engine/recipe.h"
#include "recipes/options.h"

namespace regreen::enzyme {

constexpr std::string_view kRecipeName = "enzyme-to-rtl";

// Move the tests in `options.files` from Enzyme to React Testing Library. Each file is a task.
Result<Recipe> recipe(const Project& project, const RecipeOptions& options);

}  // namespace regreen::enzyme

#pragma once

#include <optional>
#include <string>

#include "engine/recipe.h"
#include "recipes/options.h"

namespace regreen::enzyme {

constexpr std::string_view kRecipeName = "enzyme-to-rtl";

// Move the tests at these paths from Enzyme to React Testing Library. Each file is a task.
Result<Recipe> migration(const Project& project, const RecipeOptions& options);

// The same tasks as they stood at `revision`, each with what has been done about it since.
Result<Recipe> verification(const Project& project, const RecipeOptions& options, const std::string& revision);

}  // namespace regreen::enzyme

#pragma once

#include "engine/recipe.h"
#include "recipes/options.h"

namespace regreen::pytest {

constexpr std::string_view kRecipeName = "unittest-to-pytest";

// Move the tests in `options.files` from unittest to pytest.
Result<Recipe> recipe(const Project& project, const RecipeOptions& options);

}  // namespace regreen::pytest

#pragma once

#include "engine/recipe.h"
#include "recipes/options.h"

namespace regreen::pytest {

// commands_that_miss() for the whole project, as it is now.
Result<Findings> commands_to_change(const Project& project, const Strings& moved);

// A task that ends as `review` while a command misses tests that have moved. The commands are not edited, since no
// check can tell whether pytest is installed where they run.
Result<std::optional<Recipe>> review_of_commands(const Project& project, const RecipeOptions& options,
                                                 const Notify& notify);

}  // namespace regreen::pytest

#pragma once

#include "engine/recipe.h"
#include "recipes/options.h"

namespace regreen::enzyme {

// The migration's follow-up: one task that takes Enzyme out of the set-up files, Jest's settings and package.json.
// Nothing while any file uses Enzyme. Without `may_edit_settings`, it only tells the user that the task is due.
Result<std::optional<Recipe>> removal_recipe(const Project& project, const RecipeOptions& options,
                                             bool may_edit_settings, const Notify& notify);

}  // namespace regreen::enzyme

#pragma once

#include "cli/invocation.h"
#include "engine/recipe.h"
#include "recipes/options.h"
#include "report/progress.h"

namespace regreen {

bool is_built_in_recipe(std::string_view name);

// The words that a command line for the recipe starts with.
Strings solving_command(const std::string& recipe);

// The tasks of a command that solves or verifies.
Result<Recipe> recipe_of(const Invocation& invocation, const Reviewer& reviewer = {}, const Notify& on_skip = {});

bool has_a_task_for_each_file(const Invocation& invocation);

// Offers the user's editor. Empty unless there is a person to ask.
Reviewer reviewer_at_terminal(const Invocation& invocation, ProgressDisplay& display);

}  // namespace regreen

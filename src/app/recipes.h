#pragma once

#include "app/invocation.h"
#include "engine/recipe.h"
#include "recipes/options.h"

namespace regreen::app {

// What front ends may know about a recipe.
struct RecipeTraits {
  std::string_view name;  // empty for a recipe in a folder
  Fields options;         // beyond those that every recipe takes
  bool has_own_command = false;
  bool has_task_per_file = true;    // so it can run in parallel and in shards
  bool needs_test_command = false;  // the project's usual command is detected if none is given
  bool needs_path = true;
  bool uses_test_prof_names = false;  // on GitHub: the label, branches and titles of the TestProf action
  std::string_view target_pattern;    // tells targets from the other files that an issue's text mentions
  Strings adjustable_checks;          // the ids whose level the table [checks] may set for this recipe

  bool is_built_in() const { return !name.empty(); }
};

std::vector<const RecipeTraits*> built_in_recipes();

// Any name that is not built in is taken for a folder.
const RecipeTraits& traits_of(std::string_view recipe);
const RecipeTraits& traits_of(const Request& request);

// For commands that name no recipe.
std::string default_recipe();

// Fails, with the remedy, if a user has given `verify` a recipe or a path but not both.
Result<> check_verify_operands(const Request& request, const Project& project);

// The tasks of a request that solves, migrates or verifies.
Result<Recipe> load_recipe(const Invocation& invocation, const Reviewer& reviewer = {}, const Notify& on_skip = {});

}  // namespace regreen::app

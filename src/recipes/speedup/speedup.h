#pragma once

#include "engine/recipe.h"
#include "recipes/options.h"
#include "recipes/speedup/profile.h"
#include "recipes/speedup/settings/suite_profile.h"

namespace regreen::speedup {

constexpr std::string_view kRecipeName = "speedup";

// Share the repeated set-up of the specs in `options.files`. Each file is a task, and those with most to gain come
// first. If a folder is given, the suite's settings are a task ahead of those.
Result<Recipe> recipe(const Project& project, const RecipeOptions& options);

struct Ranking {
  std::vector<Profile> profiles;                // the specs with most to gain first
  std::map<std::string, std::string> failures;  // by path
  SuiteProfile suite;                           // set by rank()
};

// Runs each spec once, then times remedies for them all, and changes nothing.
Result<Ranking> rank(Workspace& workspace, const RecipeOptions& options, const Emit& emit);

}  // namespace regreen::speedup

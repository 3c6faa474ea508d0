#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/clock.h"
#include "base/text.h"

namespace regreen {

// What a user tells a recipe.
struct RecipeOptions {
  Strings files;  // these and the globs are as the user gave them
  Strings allow;
  std::string test;
  std::string holdout;
  Strings checks;
  std::optional<Seconds> timeout;
  std::optional<std::string> prompt;  // the texts that replace the recipe's own
  std::optional<std::string> example;
  bool no_source_edits = false;
};

// The recipe's instructions and example under assets/prompts/`folder`, or the user's in their place.
// `values` are filled in too.
std::string instructions_for(std::string_view folder, const RecipeOptions& options,
                             std::map<std::string, std::string> values = {});

}  // namespace regreen

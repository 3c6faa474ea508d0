#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"
#include "judge/criteria.h"

namespace regreen {

// Writes a new file, and lets a person edit it. Gives nothing, and writes nothing, if they would rather stop.
using Reviewer = std::function<Result<Content>(const std::string& name, const std::string& text)>;

using Notify = std::function<void(const std::string& text)>;

// What a user tells a recipe.
struct RecipeOptions {
  std::string recipe;
  Strings files;  // these and the globs are as the user gave them
  Strings allow;
  std::string test;
  std::string holdout;
  Strings checks;
  std::optional<Seconds> timeout;
  std::optional<std::string> prompt;  // the texts that replace the recipe's own
  std::optional<std::string> example;
  bool no_source_edits = false;
  Strings corpus;
  bool skips_review = false;
  Reviewer reviewer;  // empty where there is no person to ask
  Notify on_skip;     // called with why a file is skipped; may be empty
};

// What every recipe takes from the options.
Criteria criteria_of(const RecipeOptions& options);

// For a recipe with no test command of its own kind. Any of `commands`, --test and --check may turn out to run tests.
Criteria criteria_for_each_file(Strings commands, const RecipeOptions& options);

// Reads a prompt or similar file, however it was saved. Fails if the file is empty or is not text.
Result<std::string> read_text(const fs::path& path);

// The same file, named from the current folder if it lies below that.
fs::path display_path(const fs::path& path);

// The recipe's instructions and example under recipes/`folder`/prompt, or the user's in their place.
// `values` are filled in too.
std::string instructions_for(std::string_view folder, const RecipeOptions& options,
                             std::map<std::string, std::string> values = {});

}  // namespace regreen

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

// Writes a new file, lets the user edit it, and returns its text. If the user declines, writes and returns nothing.
using Reviewer = std::function<Result<Content>(const std::string& name, const std::string& text)>;

using Notify = std::function<void(const std::string& text)>;

// What a user tells a recipe.
struct RecipeOptions {
  std::string recipe;
  Strings files;  // `files` and `allow` are as the user typed them
  Strings allow;
  std::string test;
  std::string holdout;
  Strings leave_out;
  Strings checks;
  std::optional<Seconds> timeout;
  CheckLevels check_levels;
  std::string base_name;              // for `verify`: the commit that the diff is from, as the user knows it
  std::optional<std::string> prompt;  // `prompt` and `example` replace the recipe's own texts
  std::optional<std::string> example;
  bool no_source_edits = false;
  Strings corpus;
  bool skips_review = false;
  Reviewer reviewer;  // empty where there is no person to ask
  Notify on_skip;     // called with why a file is skipped; may be empty
};

// The criteria that all recipes share: the user's --check commands and the timeout.
Criteria criteria_of(const RecipeOptions& options);

// Criteria for a recipe with no built-in test runner. `commands`, --test and --check all count as test commands.
Criteria criteria_for_each_file(Strings commands, const RecipeOptions& options);

// Reads and decodes a prompt or similar file. Fails if the file is empty or is not text.
Result<std::string> read_text(const fs::path& path);

// The same file, named from the current folder if it lies below that.
fs::path display_path(const fs::path& path);

// The recipe's instructions and example under recipes/`folder`/prompt, or the user's in their place.
// `values` are filled in too.
std::string instructions_for(std::string_view folder, const RecipeOptions& options,
                             std::map<std::string, std::string> values = {});

}  // namespace regreen

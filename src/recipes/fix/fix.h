#pragma once

#include <optional>
#include <string>

#include "engine/recipe.h"

namespace regreen {

struct FixOptions {
  Strings files;  // these and the globs are as the user gave them
  Strings allow;
  std::string test;
  std::string holdout;
  Strings checks;
  std::optional<Seconds> timeout;
  std::optional<std::string> prompt;  // the texts that replace the recipe's own
  std::optional<std::string> example;
};

// Make the failing tests pass by editing the files.
Result<Task> fix_task(const Project& project, const FixOptions& options);

struct Verification {
  Task task;
  ChangeSet change;
};

// The same task as it stood at `revision`, and what has been done about it since.
Result<Verification> fix_verification(const Project& project, const FixOptions& options, const std::string& revision);

}  // namespace regreen

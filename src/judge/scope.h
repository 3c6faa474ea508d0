#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/text.h"
#include "judge/changed_file.h"

namespace regreen {

// What a proposer may see and touch. Paths and globs are from the project's root.
struct Scope {
  Strings targets;  // named by the user, and so editable whatever they are
  Strings allowed;  // globs for more files, which never match tests or runner settings
  Strings folders;  // their product code may be edited too
  Strings tests;    // files that are tests whatever their names
  Strings hidden;
  bool may_remove = false;
  bool tests_may_grow = false;  // for `verify`: a test file that was only added to joins the baseline

  // Edits to other tests and to runner settings that the recipe lets through.
  std::function<bool(const ChangedFile&)> tolerates;

  // The same for the test settings within a manifest, such as package.json.
  std::function<bool(const ChangedFile&)> tolerates_in_manifest;

  // Comments that silence a linter, and that the recipe writes on purpose.
  std::function<bool(const ChangedFile&, const Node& comment)> tolerates_suppression;

  bool is_target(const std::string& path) const;
  bool is_test(const std::string& path) const;

  // Whether a target or a glob matches the path, and not only a folder.
  bool names(const std::string& path) const;

  bool is_tolerated(const ChangedFile& file) const { return tolerates && tolerates(file); }

  // Held-out tests, and files that hold secrets.
  bool hides(const std::string& path) const;

  // Why the file may not be edited, as the rest of a sentence that starts with its name.
  std::optional<std::string> refusal(const std::string& path) const;
};

}  // namespace regreen

#pragma once

#include <optional>

#include "journal/records.h"
#include "workspace/workspace.h"

namespace regreen::speedup {

// The project's RuboCop, for versions of one file. It does nothing in a project that has no .rubocop.yml.
class Rubocop {
 public:
  // `path` is from the project's root, and `original` is the file's text before any change.
  Rubocop(Workspace& workspace, std::string path, std::string original);

  // The offenses of the cops that find more in `text` than in the original.
  Result<Findings> new_offenses(const std::string& text);

  // `text` with safe corrections by those of these cops that find nothing in the original, so that no other line
  // changes.
  Result<std::string> corrected(const std::string& text);

  bool has_run() const { return !offenses_.empty() && failure_.empty(); }
  // Why RuboCop could not run. Empty if it could, or if the project does not use it.
  const std::string& failure() const { return failure_; }

 private:
  using Offenses = std::map<std::string, Findings>;  // by cop

  Result<const Offenses*> offenses_in(const std::string& text);
  Result<std::string> run(const std::string& text, const std::string& flags);

  Workspace& workspace_;
  std::string path_, original_;
  bool is_used_ = false;
  std::string failure_;
  std::map<std::string, Offenses> offenses_;  // by text
};

}  // namespace regreen::speedup

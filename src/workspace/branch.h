#pragma once

#include "workspace/project.h"

namespace regreen {

// What was checked out at some moment.
class CheckedOutBranch {
 public:
  static CheckedOutBranch current(const Project& project);

  // A branch's reference, a commit where HEAD was detached, or empty outside a repository.
  const std::string& name() const { return name_; }

  // Says what is checked out in place of this branch, if anything is. A new commit on top of it makes no difference.
  std::optional<std::string> replacement() const;

  // The same for a name that was stored.
  static std::optional<std::string> replacement_of(const std::string& name, const Project& project);

 private:
  Project project_;
  std::string name_;
  fs::path head_file_;
  std::string head_;
};

}  // namespace regreen

#pragma once

#include <memory>

#include "judge/diff_parts.h"

namespace regreen {

// A change that someone else has made, for `verify`.
struct GivenChange {
  DiffParts parts;
  std::shared_ptr<const ChangeSet> whole_diff;  // with the files of other tasks
};

// A piece of work that is judged and lands by itself.
struct Task {
  std::string target;  // as the user knows it
  Strings files;       // what {file} stands for in commands
  Scope scope;
  std::optional<GivenChange> given;  // if set, this change is judged and no other is searched for

  // As a change of the tests' settings does. Its own checks run all tests, and it lands at once for later tasks to
  // start from.
  bool bears_on_all_tests = false;
};

}  // namespace regreen

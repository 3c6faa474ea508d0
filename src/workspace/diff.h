#pragma once

#include <string>

#include "workspace/project.h"

namespace regreen {

// A patch that `git apply` and `patch -p1` take at the project's root.
Result<std::string> unified_diff(const ChangeSet& change);

// How the user's tree differs from a commit, with the files that git does not know yet and does not ignore.
Result<ChangeSet> changes_since(const Project& project, const std::string& revision);

}  // namespace regreen

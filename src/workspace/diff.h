#pragma once

#include <string>

#include "workspace/project.h"

namespace regreen {

// A patch that `git apply` and `patch -p1` take at the project's root.
Result<std::string> unified_diff(const ChangeSet& change);

// `change` on top of the files as they are now, unless its lines and the newer ones overlap.
Result<std::optional<ChangeSet>> rebased(const Project& project, const ChangeSet& change);

// Empty where there is no git, or no commit.
std::string head_commit(const Project& project);

// How the user's tree differs from a commit, with the files that git does not know yet and does not ignore.
Result<ChangeSet> changes_since(const Project& project, const std::string& revision);

}  // namespace regreen

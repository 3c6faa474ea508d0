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

struct PathRole {
  bool is_test = false;  // a test, its data, a folder of tests, or a runner's settings
  bool is_code = false;  // source code, or a file that may hold a runner's settings
};

// How the user's tree differs from a commit, with the files that git does not know yet and does not ignore.
//
// A link stands for the project's file that it leads to, but a test that became a link is removed, since some runners
// skip links. Any other file whose content can no longer be read is removed too. Code and old tests that cannot be
// compared are an error. Only the remaining links, submodules and large files are left out.
Result<ChangeSet> changes_since(const Project& project, const std::string& revision,
                                PathRole (*role_of)(const std::string& path));

}  // namespace regreen

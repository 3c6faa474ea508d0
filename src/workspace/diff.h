#pragma once

#include <string>

#include "workspace/project.h"

namespace regreen {

// A patch that `git apply` and `patch -p1` accept at the project's root.
Result<std::string> unified_diff(const ChangeSet& change);

// Rebases `change` onto the current files. Returns nullopt on a merge conflict.
Result<std::optional<ChangeSet>> rebased(const Project& project, const ChangeSet& change);

// Empty if there is no repository or no commit.
std::string head_commit(const Project& project);

struct PathRole {
  bool is_test = false;  // a test, its data, a folder of tests, or a runner's settings
  bool is_code = false;  // source code, or a file that may hold a runner's settings
};

// How the user's tree differs from a commit, including untracked files that are not ignored.
//
// A link counts as its target within the project, but a test that became a link counts as removed, since some runners
// skip links. Any other file whose content can no longer be read counts as removed too. Code and old tests that cannot
// be compared are an error. Only the remaining links, submodules and large files are left out.
Result<ChangeSet> changes_since(const Project& project, const std::string& revision,
                                PathRole (*role_of)(const std::string& path));

}  // namespace regreen

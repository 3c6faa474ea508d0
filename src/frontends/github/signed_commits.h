#pragma once

// GitHub signs the commits that a workflow or an app makes through the API.

#include "frontends/github/api.h"

namespace regreen::github {

// `changes` is the output of `git diff-tree -r -z`, and the remote must have its blobs already. Gives the tree's id.
Result<std::string> create_tree(const Api& api, const std::string& base_tree, const std::string& changes);

// The remote must have the tree and the parent already. Gives the new commit's id.
Result<std::string> create_signed_commit(const Api& api, const std::string& message, const std::string& tree,
                                         const std::string& parent);

// Fails if the branch exists and is at another commit.
Result<> create_branch(const Api& api, const std::string& branch, const std::string& commit);

// Fails unless this is a fast-forward.
Result<> advance_branch(const Api& api, const std::string& branch, const std::string& commit);

}  // namespace regreen::github

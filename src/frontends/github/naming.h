#pragma once

// The names of labels, branches, pull requests and commits. One recipe keeps those of the TestProf action, so that
// workflows which were written for that action go on working.

#include <cstdint>

#include "base/text.h"

namespace regreen::github {

// The recipe with TestProf's names. It is the default where neither the issue nor the workflow names a recipe.
std::string test_prof_recipe();

// Empty if the label chooses no recipe.
std::string recipe_of_label(const std::string& label);

// Named after the issue, or after `path` if there is no issue.
std::string branch_name(const std::string& recipe, std::int64_t issue, std::string path);

// The branches that an issue can have, whatever its recipe.
Strings branches_of_issue(std::int64_t issue);

// 0 if the branch is not named after an issue.
std::int64_t issue_of_branch(const std::string& branch);

std::string pull_request_title(const std::string& recipe, const Strings& paths);
std::string commit_subject(const std::string& recipe, const std::string& target);

}  // namespace regreen::github

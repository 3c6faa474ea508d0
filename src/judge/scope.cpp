#include "judge/scope.h"

#include <algorithm>

#include "base/files.h"
#include "base/shell.h"
#include "judge/file_roles.h"
#include "workspace/credentials.h"

namespace regreen {

bool Scope::is_target(const std::string& path) const { return has(targets, path); }

bool Scope::is_test(const std::string& path) const { return has(tests, path) || is_test_file(path); }

bool Scope::names(const std::string& path) const {
  const auto matches = [&](const auto& glob) { return glob_matches(glob, path) || is_within(path, glob); };
  return is_target(path) || std::ranges::any_of(allowed, matches);
}

bool Scope::hides(const std::string& path) const {
  return !is_target(path) && (has(hidden, path) || has_secret_name(path));
}

std::optional<std::string> Scope::refusal(const std::string& path) const {
  if (is_target(path)) return std::nullopt;
  if (is_runner_setting(path)) return "sets up the test run, which must stay as it is";
  if (is_test(path)) return "belongs to the tests, which must stay as they are";
  const auto holds_file = [&](const std::string& folder) { return folder == "." || is_within(path, folder); };
  const bool is_in_scope = names(path) || (std::ranges::any_of(folders, holds_file) && is_product_code(path));
  if (hides(path) || !is_in_scope) return "is not one of the files that may be edited";
  return std::nullopt;
}

}  // namespace regreen

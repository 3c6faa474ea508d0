#include "judge/diff_parts.h"

#include <algorithm>

#include "judge/file_roles.h"
#include "judge/inner_tests.h"

namespace regreen {
namespace {

// Whether a test file has only been added to. Layout and comments make no difference.
bool only_grew(const ChangedFile& file) {
  const auto pieces = [](const Source& source) {
    Strings found;
    for (const auto& token : source.root().tokens()) found.emplace_back(token.text());
    if (source.root()) return found;
    for (const auto line : lines_of(source.text()))
      found.emplace_back(trim(line).substr(0, trim(line).find_last_not_of(',') + 1));
    return found;
  };
  const Strings now = pieces(file.after);
  auto next = now.begin();
  for (const auto& piece : pieces(file.before)) {
    next = std::find(next, now.end(), piece);
    if (next++ == now.end()) return false;
  }
  return check_tests_kept(file).empty();
}

bool edits_runner_settings(const std::string& path, const FileChange& file, const Project& project) {
  // A new manifest further down belongs to a new package.
  const bool governs_run = file.before || is_within(project.folder, (project.root / path).parent_path());
  return is_runner_setting(path) ||
         (governs_run && changes_runner_settings(path, file.before.value_or(""), file.after.value_or("")));
}

}  // namespace

DiffParts partition_diff(const ChangeSet& diff, const Scope& scope, const Project& project) {
  DiffParts parts;
  for (const auto& entry : diff) {
    const auto& [path, file] = entry;
    if (!scope.refusal(path) || edits_runner_settings(path, file, project)) {
      parts.change.insert(entry);
    } else if (!scope.is_test(path)) {
      parts.rest.insert(entry);
    } else {
      const ChangedFile parsed = parse_change({entry}).front();
      const bool is_added = !file.before || (scope.tests_may_grow && file.after && only_grew(parsed));
      (is_added && !scope.is_tolerated(parsed) ? parts.added_tests : parts.change).insert(entry);
    }
  }
  return parts;
}

}  // namespace regreen

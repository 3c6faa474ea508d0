#include "recipes/fix/candidates.h"

#include <algorithm>

#include "base/interrupt.h"
#include "judge/file_roles.h"

namespace regreen {
namespace {

constexpr std::size_t kMaxBytesParsed = 3 << 20;
constexpr std::size_t kMaxBytesSearched = 50 << 20;

bool is_minified(std::string_view text) {
  constexpr std::size_t kLongestMeanLine = 300;
  return text.size() > kLongestMeanLine * (1 + std::ranges::count(text, '\n'));
}

std::set<std::string> files_reached_by(const Clues& clues) {
  std::set<std::string> paths;
  for (const auto& failure : clues.failures) {
    for (const auto& place : failure.places) paths.insert(place.path);
    if (const LinesByFile* lines = clues.lines_run_by(failure.id)) {
      for (const auto& [path, numbers] : *lines) paths.insert(path);
    }
  }
  for (const auto& [path, numbers] : clues.edited) paths.insert(path);
  return paths;
}

}  // namespace

Result<std::vector<Source>> candidate_files(const Draft& draft, const Clues& clues) {
  const Project& project = draft.project();
  const Scope& scope = draft.scope();
  const std::set<std::string> reached = files_reached_by(clues);
  const auto priority = [&](const std::string& path) {
    return scope.is_target(path) ? 2 : reached.contains(path) ? 1 : 0;
  };

  Strings paths = scope.targets;
  for (const auto& name : TRY(draft.list(project.shown(".")))) {
    const std::string path = project.from_root(name);
    if (!scope.is_target(path) && !scope.is_test(path) &&
        (is_product_code(path) || (scope.names(path) && reached.contains(path))))
      paths.push_back(path);
  }
  std::ranges::stable_sort(paths, std::greater(), priority);

  struct File {
    std::string path, text;
    std::ptrdiff_t shared_names = 0;
  };
  std::vector<File> files;
  const auto names = names_in(clues.test_code);
  for (std::size_t bytes = 0; const auto& path : paths) {
    TRY(check_interrupt());
    auto text = draft.peek(project.shown(path));
    if (!text || (is_minified(*text) && !scope.is_target(path)) || !Source::is_small_enough(*text)) continue;
    const auto shared = std::ranges::count_if(names_in(*text), [&](const auto& name) { return names.contains(name); });
    bytes += files.emplace_back(File{path, std::move(*text), shared}).text.size();
    if (bytes > kMaxBytesSearched) break;
  }
  std::ranges::stable_sort(files, std::greater(),
                           [&](const File& file) { return std::pair(priority(file.path), file.shared_names); });

  std::vector<Source> sources;
  for (std::size_t bytes = 0; auto& file : files) {
    if (bytes > kMaxBytesParsed) break;
    bytes += file.text.size();
    try {
      sources.emplace_back(file.path, std::move(file.text));
    } catch (const std::range_error&) {
      if (scope.is_target(file.path)) throw;  // a file that nobody asked for must not end the task
    }
  }
  return sources;
}

}  // namespace regreen

#include "mutation/imported_files.h"

#include <algorithm>

#include "mutation/selection.h"
#include "syntax/imports.h"

namespace regreen {
namespace {

constexpr std::size_t kMaxFilesReached = 30;
constexpr std::size_t kMaxFilesSearched = 500;

Result<std::optional<Source>> parsed(const std::string& path, const Project& project, const FileOverlay& overlay) {
  const Content text = TRY(project.read(path, overlay));
  return text && Source::is_small_enough(*text) ? std::optional(Source(path, *text)) : std::nullopt;
}

std::ptrdiff_t folders_in_common(const fs::path& a, const fs::path& b) {
  return std::distance(a.begin(), std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first);
}

// A test may run a program by its path, or by its module's name.
void add_named_programs(const Source& test, const Project& project, Strings& found) {
  constexpr std::size_t kMaxPathBytes = 200;
  for (const auto& literal : test.literals()) {
    if (!literal.is_string() || literal.value.size() > kMaxPathBytes) continue;
    const std::string module = replace_all(literal.value, ".", "/");
    for (const auto& name : {literal.value, module + ".py", module + "/__main__.py"}) {
      for (const fs::path& start : {project.folder, (project.root / test.path()).parent_path()}) {
        const auto path = !languages_of(name).empty() && is_file(start / name)
                              ? project.resolve((start / name).string()).value_or("")
                              : "";
        if (!path.empty() && !has(found, path)) found.push_back(path);
      }
    }
  }
}

// Go, Java and Rust let a test use its package without an import that names a file.
Result<> add_definers(const Source& test, const Project& project, const FileOverlay& overlay, Strings& found) {
  Strings paths = TRY(project.list(".", overlay));
  std::erase_if(paths, [&](const std::string& path) {
    const auto languages = languages_of(path);
    return languages.empty() || languages.front()->queries != test.language()->queries || has(found, path) ||
           !project.is_reached_without_links(path);
  });
  const WordSet words = words_of(test.root().tokens());
  std::ranges::stable_sort(paths, std::greater(), [&](const fs::path& path) {
    return std::pair(words.contains(path.stem().string()), folders_in_common(path, test.path()));
  });
  paths.resize(std::min(paths.size(), kMaxFilesSearched));
  const auto is_named = [&](const Match& function) { return words.contains(name_in(function)); };
  for (const auto& path : paths) {
    if (found.size() >= kMaxFilesReached) break;
    const auto source = TRY(parsed(path, project, overlay));
    if (source && std::ranges::any_of(source->find("function"), is_named)) found.push_back(path);
  }
  return {};
}

}  // namespace

Strings files_imported_by(const std::vector<Source>& tests, const Project& project, const FileOverlay& overlay) {
  const auto exists = [&](const std::string& path) {
    return overlay.contains(path) ? overlay.at(path).has_value()
                                  : is_file(project.root / path) && project.is_reached_without_links(path);
  };
  Strings found;
  for (const auto& test : tests) {
    for (const auto& path :
         possible_imports(test, usual_import_folders(project.folder.lexically_relative(project.root)))) {
      if (!has(found, path) && !is_generated(path) && exists(path)) found.push_back(path);
    }
  }
  return found;
}

Result<Strings> files_reached_from(const std::vector<Source>& tests, const Project& project,
                                   const FileOverlay& overlay) {
  Strings found = files_imported_by(tests, project, overlay);
  for (const auto& test : tests) add_named_programs(test, project, found);
  for (std::size_t i = 0; i < found.size() && found.size() < kMaxFilesReached; ++i) {
    const auto source = TRY(parsed(found[i], project, overlay));
    for (const auto& path : source ? files_imported_by({*source}, project, overlay) : Strings()) {
      if (!has(found, path)) found.push_back(path);
    }
  }
  for (const auto& test : tests) {
    if (test.language() != nullptr) TRY(add_definers(test, project, overlay, found));
  }
  return found;
}

}  // namespace regreen

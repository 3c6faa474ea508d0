#include "recipes/enzyme/stack_frames.h"

#include "base/regex.h"
#include "recipes/enzyme/migration.h"

namespace regreen::enzyme {
namespace {

constexpr std::string_view kFileListHeading = "Files on the stack: ";

}  // namespace

std::string with_files_for_stack(const std::string& error, const Strings& paths) {
  static const Regex frame(R"(\n\s+at (?:[^\n(]*\()?([^\n]*):\d+:\d+)");
  Strings files;
  std::string_view rest = error;
  for (std::string file; frame.find_next(rest, &file);) {
    std::string longest;
    for (const auto& path : contains(file, "/node_modules/") ? Strings() : paths) {
      if (("/" + file).ends_with("/" + path) && path.size() > longest.size()) longest = path;
    }
    if (!longest.empty() && !has(files, longest)) files.push_back(longest);
  }
  return without_stack(error) + (files.empty() ? "" : fmt::format("\n{}{}", kFileListHeading, join(files, ", ")));
}

Strings files_listed_in(std::string_view text) {
  Strings files;
  for (const std::string_view line : lines_of(text)) {
    if (!line.starts_with(kFileListHeading)) continue;
    for (const auto& file : split(line.substr(kFileListHeading.size()), ',')) files.emplace_back(trim(file));
  }
  return files;
}

}  // namespace regreen::enzyme

#include "judge/criteria.h"

#include <algorithm>

#include "base/shell.h"

namespace regreen {

std::string filled_in(std::string_view text, const Strings& files, Quoting quoting) {
  const auto path = [&](const std::string& value) { return quoting == Quoting::none ? value : shell_path(value); };
  Strings all;
  for (const auto& file : files) all.push_back(path(file));
  const fs::path first = files.empty() ? "" : files.front();
  const std::string stem = first.stem();
  const std::map<std::string_view, std::string> values = {
      {"{file}", join(all, " ")},
      {"{dir}", path(first.has_parent_path() ? first.parent_path() : ".")},
      {"{stem}", quoting == Quoting::none ? stem : shell_quote(stem)}};
  std::string filled;
  while (!text.empty()) {
    const auto named = std::ranges::find_if(values, [&](const auto& value) { return text.starts_with(value.first); });
    const bool is_placeholder = named != values.end() && !filled.ends_with('$');  // ${dir} is the shell's
    filled += is_placeholder ? std::string_view(named->second) : text.substr(0, 1);
    text.remove_prefix(is_placeholder ? named->first.size() : 1);
  }
  return filled;
}

std::string new_place_of(const std::string& path, const ChangeSet& change) {
  if (!change.contains(path) || change.at(path).after) return path;
  const auto is_new = [](const auto& file) { return !file.second.before; };
  return std::ranges::count_if(change, is_new) == 1 ? std::ranges::find_if(change, is_new)->first : path;
}

TestCommand command_for_task(const TestCommand& command, const Project& project, const Strings& paths,
                             const ChangeSet& change) {
  Strings before, after;
  for (const auto& path : paths) {
    before.push_back(project.shown(path));
    after.push_back(project.shown(new_place_of(path, change)));
  }
  return {filled_in(command.before, before, Quoting::for_shell), filled_in(command.after, after, Quoting::for_shell)};
}

}  // namespace regreen

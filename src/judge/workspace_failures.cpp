#include "judge/workspace_failures.h"

#include <re2/re2.h>

#include <set>

#include "base/shell.h"
#include "judge/outcomes.h"

namespace regreen {
namespace {

// As the user would name them. Places in a stack trace are left out.
std::vector<fs::path> paths_outside_project(std::string_view line, const Workspace& workspace) {
  static const RE2 path(
      R"re((?:^|[\s(=])((?:/|\.\./)[^\s'"`:,)]+)(:\d)?|['"`‘]((?:/|\.\./)[^'"`’]+)['"`’](, line)?)re");
  const Project& project = workspace.project();
  std::vector<fs::path> paths;
  re2::StringPiece rest = line;
  for (std::string bare, bare_line, quoted, quoted_line;
       RE2::FindAndConsume(&rest, path, &bare, &bare_line, &quoted, &quoted_line);) {
    const fs::path found = workspace.user_path(project.folder / (bare + quoted));
    if (bare_line.empty() && quoted_line.empty() && !is_within(found, project.root) &&
        !is_within(found, workspace.exchange().parent_path()))
      paths.push_back(found);
  }
  return paths;
}

fs::path nearest_existing(fs::path path) {
  while (canonical_path(path).empty() && path != path.root_path()) path = path.parent_path();
  return path;
}

Result<std::string> cause_in(std::string_view line, Workspace& workspace) {
  static const RE2 refused("(?i)read-only file ?system|permission denied|\\bEROFS\\b|\\bEACCES\\b|AccessDenied");
  static const RE2 absent("(?i)no such file|not (be )?found|does not exist|cannot (find|open|load)|\\bENOENT\\b");
  static const RE2 cross_device("(?i)cross-device link|\\bEXDEV\\b");
  static const RE2 unset(R"((?i)(error|exception)\b|not (set|defined|found)|missing|must be set|is required|unbound)");
  const bool is_refusal = RE2::PartialMatch(line, refused);
  if (is_refusal || RE2::PartialMatch(line, absent)) {
    for (const auto& path : paths_outside_project(line, workspace)) {
      const std::string word = shell_quote(nearest_existing(path).string());
      if (TRY(workspace.hides(path)))
        return fmt::format("the workspace hides {}. To let them use it, give --expose {}", path.string(), word);
      if (is_refusal && access(nearest_existing(path).c_str(), W_OK) == 0) {
        return fmt::format("they may not write to {}, which is outside the workspace. To let them, give --expose {}",
                           path.string(), word);
      }
    }
  }
  if (workspace.isolation() == Isolation::overlay && RE2::PartialMatch(line, cross_device))
    return "an overlay cannot rename or link what they do. Give --workspace copy";
  for (const auto& name : workspace.hidden_variables()) {
    if (has_word(line, name) && !environment_variable(name).empty() && RE2::PartialMatch(line, unset))
      return fmt::format("the workspace hides the variable {0}. To let them use it, give --pass-env {0}", name);
  }
  return "";
}

}  // namespace

Result<> check_not_caused_by_workspace(const Ledger& ledger, Workspace& workspace) {
  if (ledger.green()) return {};
  std::set<std::string> seen;
  for (const auto& failure : failures_of(ledger)) {
    for (const auto line : lines_of(failure.detail)) {
      if (!seen.emplace(line).second) continue;
      const std::string cause = TRY(cause_in(line, workspace));
      if (!cause.empty())
        return fail(Fault::environment, "the tests fail here because {}:\n{}", cause, excerpt(trim(line), 400));
    }
  }
  return {};
}

}  // namespace regreen

#include "judge/workspace_failures.h"

#include <set>

#include "base/regex.h"
#include "base/shell.h"
#include "judge/outcomes.h"

namespace regreen {
namespace {

// The paths in `line` that are outside the project, as the user would name them. Stack trace locations are left out.
std::vector<fs::path> paths_outside_project(std::string_view line, const Workspace& workspace) {
  static const Regex path(
      R"re((?:^|[\s(=])((?:/|\.\./)[^\s'"`:,)]+)(:\d)?|['"`‘]((?:/|\.\./)[^'"`’]+)['"`’](, line)?)re");
  const Project& project = workspace.project();
  std::vector<fs::path> paths;
  std::string_view rest = line;
  for (std::string bare, bare_line, quoted, quoted_line;
       path.find_next(rest, &bare, &bare_line, &quoted, &quoted_line);) {
    const fs::path found = workspace.user_path(project.folder / (bare + quoted));
    if (bare_line.empty() && quoted_line.empty() && !is_within(found, project.root) &&
        !is_within(found, workspace.shared_folder().parent_path()))
      paths.push_back(found);
  }
  return paths;
}

fs::path nearest_existing(fs::path path) {
  while (canonical_path(path).empty() && path != path.root_path()) path = path.parent_path();
  return path;
}

// What clients print when their credentials, at these paths under home, are missing.
const std::map<std::string_view, std::string> kMessagesOfClients = {
    {"Unable to locate credentials", ".aws"}, {"no password supplied", ".pgpass"},
    {"Access denied for user", ".my.cnf"},    {"Permission denied (publickey", ".ssh"},
    {"npm error code E401", ".npmrc"},        {"default credentials were not found", ".config/gcloud"}};

std::string hidden(const fs::path& path) {
  return fmt::format("the workspace hides {}. To let them use it, give --expose {}", path.string(),
                     shell_quote(path.string()));
}

Result<std::string> cause_in(std::string_view line, Workspace& workspace) {
  static const Regex refused("(?i)read-only file ?system|permission denied|\\bEROFS\\b|\\bEACCES\\b|AccessDenied");
  static const Regex absent("(?i)no such file|not (be )?found|does not exist|cannot (find|open|load)|\\bENOENT\\b");
  static const Regex cross_device("(?i)cross-device link|\\bEXDEV\\b");
  const bool is_refusal = refused.search(line);
  if (is_refusal || absent.search(line)) {
    for (const auto& path : paths_outside_project(line, workspace)) {
      const std::string word = shell_quote(nearest_existing(path).string());
      if (TRY(workspace.hides(path))) return hidden(path);
      if (is_refusal && access(nearest_existing(path).c_str(), W_OK) == 0) {
        return fmt::format("they may not write to {}, which is outside the workspace. To let them, give --expose {}",
                           path.string(), word);
      }
    }
  }
  if (workspace.isolation() == Isolation::overlay && cross_device.search(line))
    return "an overlay cannot rename or link what they do. Give --workspace copy";
  if (workspace.isolation() != Isolation::in_place && contains(line, "attempt to write a readonly database"))
    return "they may not write to a database outside the workspace. To let them, give --expose with its folder";
  for (const auto& [message, name] : kMessagesOfClients) {
    if (contains(line, message) && TRY(workspace.hides(home_folder() / name))) return hidden(home_folder() / name);
  }
  return "";
}

// Code that reads a hidden file finds it empty, and may fail in any way.
Result<std::string> hidden_file_named_in(std::string_view code, Workspace& workspace) {
  static const Regex under_home(R"(["'`]~/(\.[\w./-]+))");
  std::string_view rest = code;
  for (std::string name; under_home.find_next(rest, &name);) {
    if (TRY(workspace.hides(home_folder() / name))) return hidden(home_folder() / name);
  }
  return "";
}

// The code may be wrong and merely mention the variable, so check whether the tests fail differently with it set.
Result<bool> misses_variable(const std::string& name, const TestReport& report, const TestSession& session,
                             const FileOverlay& overlay) {
  const auto mentions = [&](const TestReport& run) {
    std::size_t count = 0;
    for (const auto& failure : failures_of(run)) count += has_word(failure.detail, name) ? 1 : 0;
    return count;
  };
  if (environment_variable(name).empty() || mentions(report) == 0) return false;
  TestSession with_variable(session.workspace(), fmt::format("export {}=placeholder\n{}", name, session.command()), {});
  with_variable.calibrate(report);
  return mentions(TRY(with_variable.run(overlay))) < mentions(report);
}

}  // namespace

Result<> check_not_caused_by_workspace(const TestReport& report, TestSession& session, const FileOverlay& overlay,
                                       const Strings& targets) {
  if (report.green()) return {};
  Workspace& workspace = session.workspace();
  std::set<std::string> seen;
  for (const auto& failure : failures_of(report)) {
    for (const auto line : lines_of(failure.detail)) {
      if (!seen.emplace(line).second) continue;
      const std::string cause = TRY(cause_in(line, workspace));
      if (!cause.empty())
        return fail(ErrorKind::environment, "the tests fail here because {}:\n{}", cause, excerpt(trim(line), 400));
    }
  }
  for (const auto& path : targets) {
    const Content code = TRY(workspace.project().read(path, overlay));
    const std::string cause = TRY(hidden_file_named_in(code.value_or(""), workspace));
    if (!cause.empty()) return fail(ErrorKind::environment, "the tests may fail here only because {}", cause);
  }
  for (const auto& name : workspace.hidden_variables()) {
    if (!TRY(misses_variable(name, report, session, overlay))) continue;
    return fail(
        ErrorKind::environment,
        "the tests fail here because the workspace hides the variable {0}. To let them use it, give --pass-env {0}",
        name);
  }
  return {};
}

}  // namespace regreen

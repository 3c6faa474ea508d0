#include <unistd.h>

#include <algorithm>
#include <array>

#include "app/models.h"
#include "app/recipe_options.h"
#include "app/settings.h"
#include "app/workspace_options.h"
#include "base/shell.h"
#include "frontends/cli/commands.h"
#include "journal/journal.h"
#include "report/json_report.h"
#include "report/style.h"

namespace regreen::cli {
namespace {

enum class Health { ok, warning, error };
constexpr std::array kHealthNames = {"ok", "warning", "error"};

struct Diagnosis {
  std::string subject;
  Health state;
  std::string message;
};

Diagnosis diagnose_git(const Project& project) {
  const auto version = output_of({{"git", "--version"}});
  if (!version) return {"git", Health::error, "not found; regreen needs it for diffs, also outside a repository"};
  if (const Result<> read = project.check_repository(); !read) return {"git", Health::error, read.error().message};
  return {"git", Health::ok, std::string(trim(*version))};
}

Diagnosis diagnose_isolation(const app::Invocation& invocation) {
  WorkspaceOptions options = app::workspace_options(invocation);
  if (options.isolation == Isolation::in_place)
    return {"isolation", Health::warning, "in-place: changes are tried in your own tree"};
  const auto opened = Workspace::open(invocation.project, options);
  if (!opened) return {"isolation", Health::error, opened.error().message};
  const Workspace& workspace = **opened;
  if (workspace.isolation() == Isolation::overlay) return {"isolation", Health::ok, "overlay"};
  const bool is_confined = !workspace.confinement().empty();
  std::string message = is_confined ? fmt::format("copy, confined by {}", workspace.confinement())
                                    : "copy, from which tests can write anywhere";
  if (!workspace.why_no_overlay().empty()) message += "; slower than an overlay, but " + workspace.why_no_overlay();
  return {"isolation", is_confined && workspace.why_no_overlay().empty() ? Health::ok : Health::warning, message};
}

Diagnosis diagnose_journal(const Project& project) {
  if (!Journal::exists(project.state_folder())) return {"journal", Health::ok, "none yet"};
  const Result<> intact =
      Journal::open(project.state_folder()).and_then([](const auto& journal) { return journal->check_integrity(); });
  return {"journal", intact ? Health::ok : Health::error, intact ? "intact" : intact.error().message};
}

Diagnosis diagnose_model(const app::Invocation& invocation) {
  const auto model = app::model_for(invocation, {});
  if (!model) return {"model", Health::error, model.error().message};
  if (!*model)
    return {"model", Health::warning,
            "none, so only rules and verify can work; give --model, or set one of " +
                join(default_model_key_variables(), ", ")};
  return {"model", Health::ok, app::model_name(invocation) + " is set up; no request was sent"};
}

// Looks for the program without running the tests, which may take long.
Diagnosis diagnose_tests(const app::Invocation& invocation) {
  const auto command = app::test_command(invocation);
  if (!command) return {"tests", Health::warning, command.error().message};
  const Strings words = shell_words(*command);
  const auto program = std::ranges::find_if(words, [](const auto& word) { return !contains(word, "="); });
  if (program == words.end()) return {"tests", Health::error, fmt::format("`{}` names no program", *command)};
  const bool is_module = words.end() - program > 2 && program->starts_with("python") && program[1] == "-m";
  const Strings probe =
      is_module ? Strings{*program, "-c", "import importlib.util as u, sys; sys.exit(not u.find_spec(sys.argv[1]))",
                          program[2]}
                : Strings{"sh", "-c", "command -v \"$0\"", *program};
  if (output_of({probe})) return {"tests", Health::ok, *command};
  return {"tests", Health::error,
          fmt::format("`{}` needs {}, which was not found", *command, is_module ? program[2] : *program)};
}

}  // namespace

Result<int> doctor_command(const CommandLine& line) {
  const app::Invocation invocation = TRY(app::resolve(line.request, line.project));
  const Strings settings = app::settings_files(invocation.project);
  const std::vector<Diagnosis> all = {
      {"settings", Health::ok, settings.empty() ? "none; regreen init writes them" : join(settings, ", ")},
      diagnose_git(invocation.project),
      diagnose_isolation(invocation),
      diagnose_model(invocation),
      diagnose_tests(invocation),
      diagnose_journal(invocation.project),
  };
  const Style style = Style::of(STDOUT_FILENO);
  Json checks = Json::array();
  std::string text;
  for (const auto& [subject, state, message] : all) {
    checks.push_back(
        {{"check", subject}, {"state", kHealthNames.at(static_cast<std::size_t>(state))}, {"message", message}});
    const std::string mark = state == Health::ok      ? style("✓", Color::green)
                             : state == Health::error ? style("✗", Color::red)
                                                      : style("!", Color::yellow);
    text += fmt::format("{} {:<10} {}\n", mark, subject, style(message));
  }
  print(line.prints_json() ? json_document({{"checks", checks}}) : text);
  return std::ranges::count(all, Health::error, &Diagnosis::state) > 0 ? 3 : 0;
}

}  // namespace regreen::cli

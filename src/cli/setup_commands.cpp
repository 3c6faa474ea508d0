#include <unistd.h>

#include <algorithm>

#include "base/assets.h"
#include "base/shell.h"
#include "cli/commands.h"
#include "cli/settings.h"
#include "cli/wiring.h"
#include "report/json_report.h"
#include "report/style.h"
#include "testing/run_tests.h"

namespace regreen {
namespace {

struct Diagnosis {
  std::string subject;
  std::string state;  // "ok", "warning" or "error"
  std::string message;
};

Diagnosis diagnose_git(const Project& project) {
  const auto version = output_of({{"git", "--version"}});
  if (!version) return {"git", "error", "not found; regreen needs it for diffs, also outside a repository"};
  if (const Result<> read = project.check_repository(); !read) return {"git", "error", read.error().message};
  return {"git", "ok", std::string(trim(*version))};
}

Diagnosis diagnose_isolation(const Invocation& invocation) {
  WorkspaceOptions options = workspace_options(invocation);
  if (options.isolation == Isolation::in_place)
    return {"isolation", "warning", "in-place: changes are tried in your own tree"};
  const auto opened = Workspace::open(invocation.project, options);
  if (!opened) return {"isolation", "error", opened.error().message};
  const Workspace& workspace = **opened;
  if (workspace.isolation() == Isolation::overlay) return {"isolation", "ok", "overlay"};
  const bool is_confined = !workspace.confinement().empty();
  std::string message = is_confined ? fmt::format("copy, confined by {}", workspace.confinement())
                                    : "copy, from which tests can write anywhere";
  if (!workspace.why_no_overlay().empty()) message += "; slower than an overlay, but " + workspace.why_no_overlay();
  return {"isolation", is_confined && workspace.why_no_overlay().empty() ? "ok" : "warning", message};
}

Diagnosis diagnose_journal(const Project& project) {
  if (!Journal::exists(project.state_folder())) return {"journal", "ok", "none yet"};
  const Result<> intact =
      Journal::open(project.state_folder()).and_then([](const auto& journal) { return journal->check_integrity(); });
  return {"journal", intact ? "ok" : "error", intact ? "intact" : intact.error().message};
}

Diagnosis diagnose_model(const Invocation& invocation) {
  const auto model = model_for(invocation, {});
  if (!model) return {"model", "error", model.error().message};
  if (!*model)
    return {
        "model", "warning",
        "none, so only rules and verify can work; give --model, or set one of " + join(keys_with_a_default(), ", ")};
  return {"model", "ok", model_name(invocation) + " is set up; no request was sent"};
}

// Looks for the program without running the tests, which may take long.
Diagnosis diagnose_tests(const Invocation& invocation) {
  const auto command = test_command(invocation);
  if (!command) return {"tests", "warning", command.error().message};
  const Strings words = shell_words(*command);
  const auto program = std::ranges::find_if(words, [](const auto& word) { return !contains(word, "="); });
  if (program == words.end()) return {"tests", "error", fmt::format("`{}` names no program", *command)};
  const bool is_module = words.end() - program > 2 && program->starts_with("python") && program[1] == "-m";
  const Strings probe =
      is_module ? Strings{*program, "-c", "import importlib.util as u, sys; sys.exit(not u.find_spec(sys.argv[1]))",
                          program[2]}
                : Strings{"sh", "-c", "command -v \"$0\"", *program};
  if (output_of({probe})) return {"tests", "ok", *command};
  return {"tests", "error",
          fmt::format("`{}` needs {}, which was not found", *command, is_module ? program[2] : *program)};
}

Result<int> init_recipe(const Invocation& invocation) {
  const std::string& name = invocation.new_recipe;
  const fs::path folder = contains(name, "/") ? fs::path(name) : "recipes" / fs::path(name);
  const fs::path file = folder / "recipe.toml";
  if (TRY(read_if_present(file)))
    return fail(ErrorKind::usage, "{} is there already, and was left as it is", file.string());
  TRY(write_output(file, fill(asset("recipe.toml"), {{"folder", shell_path(printable(folder.string()))}})));
  print(invocation.json ? json_document({{"file", file}})
                        : printable(fmt::format("Wrote {}. Edit it, and try it with --dry-run.\n", file.string())));
  return 0;
}

}  // namespace

Result<int> init_command(const Invocation& invocation) {
  if (invocation.for_github) return init_github(invocation);
  if (!invocation.new_recipe.empty()) return init_recipe(invocation);
  const fs::path file = "regreen.toml";
  if (TRY(read_if_present(file))) return fail(ErrorKind::usage, "regreen.toml is there already, and was left as it is");
  const auto test = TRY(usual_test_command(invocation.project.folder));
  const std::string model = default_model();
  // A JSON string is a TOML string too.
  TRY(write_file(file,
                 fill(asset("regreen.toml"),
                      {{"model", model == "none" ? "# model = \"ollama/qwen2.5-coder\"" : "model = " + to_text(model)},
                       {"test", test ? "test = " + to_text(*test) : "# test = \"make test\""}})));
  print(invocation.json ? json_document({{"file", file}, {"test", test ? Json(*test) : Json()}})
                        : "Wrote regreen.toml. regreen doctor checks it.\n");
  return 0;
}

Result<int> doctor_command(const Invocation& invocation) {
  const Strings settings = settings_files(invocation.project);
  const std::vector<Diagnosis> all = {
      {"settings", "ok", settings.empty() ? "none; regreen init writes them" : join(settings, ", ")},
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
    checks.push_back({{"check", subject}, {"state", state}, {"message", message}});
    const std::string mark = state == "ok"      ? style("✓", Ink::green)
                             : state == "error" ? style("✗", Ink::red)
                                                : style("!", Ink::yellow);
    text += fmt::format("{} {:<10} {}\n", mark, subject, style(message));
  }
  print(invocation.json ? json_document({{"checks", checks}}) : text);
  return std::ranges::count(all, "error", &Diagnosis::state) > 0 ? 3 : 0;
}

}  // namespace regreen

#include <unistd.h>

#include <algorithm>

#include "base/assets.h"
#include "base/shell.h"
#include "cli/commands.h"
#include "cli/settings.h"
#include "cli/wiring.h"
#include "report/json_report.h"
#include "report/style.h"
#include "runners/run_tests.h"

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
  const bool chosen = options.isolation != Isolation::automatic;
  if (!chosen) options.isolation = Isolation::overlay;
  const auto workspace = Workspace::open(invocation.project, options);
  if (workspace) return {"isolation", "ok", std::string(name_of(options.isolation))};
  if (chosen || workspace.error().fault == Fault::usage) return {"isolation", "error", workspace.error().message};
  return {"isolation", "warning",
          "copy, which is slower and hides no files from tests, because " + workspace.error().message};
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
    return fail(Fault::usage, "{} is there already, and was left as it is", file.string());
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
  if (TRY(read_if_present(file))) return fail(Fault::usage, "regreen.toml is there already, and was left as it is");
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
  const auto settings = settings_file(invocation.project);
  const std::vector<Diagnosis> all = {
      {"settings", "ok", settings ? settings->string() : "none; regreen init writes them"},
      diagnose_git(invocation.project),
      diagnose_isolation(invocation),
      diagnose_model(invocation),
      diagnose_tests(invocation),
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

#include "recipes/vitest/removal.h"

#include "judge/outcomes.h"
#include "propose/once.h"
#include "recipes/vitest/vitest.h"

namespace regreen::vitest {
namespace {

class JestRemovalJob final : public Job {
 public:
  JestRemovalJob(TaskContext& task, Commands commands) : task_(task), commands_(std::move(commands)) {}

  Result<Verdict> prepare() override {
    const Project& project = task_.project();
    const Survey survey = TRY(survey_project(task_.workspace(), {}, commands_.jest));
    Strings left;
    for (const auto& name : survey.tests) {
      if (!imports_vitest(TRY(read_shown(project, name, {})).value_or(""))) left.push_back(name);
    }
    if (!left.empty()) return Verdict{.caveats = {"Jest stays, since it still runs " + first_few(left)}};
    edits_ = TRY(edits_without_jest(survey, project));
    for (const auto& [path, file] : edits_.change) {
      task_.pin(path, file.before);
      task_.scope.targets.push_back(path);
      edits_helpers_ |= has(survey.helpers, project.shown(path));
    }
    return Verdict{.remaining = {{"jest", "No test runs under Jest, but the project still has it."}}};
  }

  Checks checks() override {
    const auto advise = [this](CheckContext& /*context*/) -> Result<CheckResult> {
      CheckResult result = passed();
      result.caveats = edits_.caveats;
      return result;
    };
    const Checks own = {{.id = "jest", .stage = Stage::commands, .run = advise}};
    return edits_helpers_ ? checks_for({CheckGroup::test_edits}, own) : checks_for({}, own);
  }

  std::unique_ptr<Proposer> rules() override {
    return propose_once([this] { return Result<std::optional<ChangeSet>>(edits_.change); },
                        [] { return Finding{"rules", "Remove Jest by hand."}; });
  }

  PromptSpec prompt_spec() override { return {Draft(task_.project(), task_.base(), task_.scope)}; }
  bool has_prompt() const override { return false; }

 private:
  TaskContext& task_;
  Commands commands_;
  ProjectEdits edits_;
  bool edits_helpers_ = false;
};

}  // namespace

Result<std::optional<Recipe>> removal_recipe(const Project& project, const RunState& state, const Notify& notify) {
  if (!TRY(read_shown(project, kSplitFile, {}))) return std::nullopt;
  Strings left;
  for (const auto& path : TRY(project.list(project.from_root("."), {}))) {
    const bool may_run = is_script_path(path) && (!state.survey || state.survey->tests.contains(project.shown(path)));
    if (may_run && looks_like_jest_test(path, project.read(path, {}).value_or(Content()).value_or("")))
      left.push_back(project.shown(path));
  }
  if (!left.empty()) {
    notify(fmt::format("Jest stays in the project for {}: {}", count_of(left.size(), "file"), first_few(left)));
    return std::nullopt;
  }
  const std::string manifest = TRY(read_shown(project, "package.json", {})).value_or("");
  for (const auto& [name, script] : scripts_in(manifest)) {
    if (!runs_other_suite(script, manifest)) continue;
    notify(fmt::format("Jest stays in the project for the script {}, which starts it with other settings", name));
    return std::nullopt;
  }
  const Task task{
      .target = "removal of Jest",
      .scope = {.may_remove = true, .tolerates_in_manifest = [](const ChangedFile& /*file*/) { return true; }}};
  const Commands commands = state.commands;
  return Recipe{.name = std::string(kRecipeName),
                .find_tasks = [=](const auto& /*base*/) { return std::vector{task}; },
                .start = [=](TaskContext& context) { return std::make_unique<JestRemovalJob>(context, commands); },
                .criteria = {.tests = {{commands.vitest, commands.vitest}}, .timeout = state.options.timeout}};
}

}  // namespace regreen::vitest

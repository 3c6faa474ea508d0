#include "recipes/enzyme/removal_recipe.h"

#include "judge/outcomes.h"
#include "propose/once.h"
#include "recipes/enzyme/enzyme.h"
#include "recipes/enzyme/enzyme_removal.h"
#include "recipes/enzyme/migration.h"

namespace regreen::enzyme {
namespace {

class RemovalJob final : public Job {
 public:
  RemovalJob(TaskContext& task, const RecipeOptions& options, EnzymeRemoval removal)
      : task_(task),
        command_(options.test),
        removal_(std::move(removal)),
        jest_(task.workspace(), options.test, options.timeout),
        tools_(task, jest_) {}

  Result<Verdict> prepare() override {
    for (const auto& [path, file] : removal_.change) task_.pin(path, file.before);
    return Verdict{.remaining = {{"enzyme", "No test uses Enzyme, but the project still has it."}}};
  }

  Checks checks() override {
    const auto run_all_tests = [this](CheckContext& context) -> Result<CheckResult> {
      CheckResult result = TRY(check_suite_without_enzyme(task_, context.change, command_));
      if (result.findings.empty()) {
        result.caveats = {fmt::format("run `{} install` to refresh the lock file, which still has: {}",
                                      package_manager_of(task_.project()), join(removal_.packages, ", "))};
      }
      return result;
    };
    return checks_for({}, {tools_.eslint_check(),
                           tools_.tsc_check(),
                           {.id = "ledger", .stage = Stage::experiments, .run = run_all_tests}});
  }

  std::unique_ptr<Proposer> rules() override {
    return propose_once([this] { return Result<std::optional<ChangeSet>>(removal_.change); },
                        [] { return Finding{"rules", "Remove Enzyme by hand."}; });
  }

  PromptSpec prompt_spec() override { return {Draft(task_.project(), task_.base(), task_.scope)}; }

 private:
  TaskContext& task_;
  std::string command_;
  EnzymeRemoval removal_;
  WarmJest jest_;
  ProjectTools tools_;
};

}  // namespace

Result<std::optional<Recipe>> removal_recipe(const Project& project, const RecipeOptions& options,
                                             bool may_edit_settings, const Notify& notify) {
  // Without Jest and Testing Library, the tests were not migrated, and nothing could check the removal.
  if (!check_packages(project, TRY(Packages::seen_from(project.folder)), options.test)) return std::nullopt;
  EnzymeRemoval removal = TRY(plan_enzyme_removal(project));
  for (auto& path : removal.obstacles) path = project.shown(path);
  if (!removal.has_tests && !removal.obstacles.empty())
    notify("Enzyme stays in the project, since these files still use it: " + first_few(removal.obstacles));
  if (removal.change.empty()) return std::nullopt;
  if (!may_edit_settings) {
    notify(
        fmt::format("No test uses Enzyme any more. `regreen migrate {} .` removes it from the project.", kRecipeName));
    return std::nullopt;
  }

  const std::set<std::string> paths = paths_in(removal.change);
  const Task task{.target = "removal of Enzyme",
                  .scope = {.targets = {paths.begin(), paths.end()},
                            .may_remove = true,
                            .tolerates_in_manifest = [](const ChangedFile& /*file*/) { return true; }}};
  Criteria criteria = criteria_of(options);
  criteria.levels = options.check_levels;
  // This task has no test file for a command to name.
  std::erase_if(criteria.user_checks,
                [](const std::string& command) { return filled_in(command, {}, Quoting::none) != command; });
  return Recipe{.name = std::string(kRecipeName),
                .find_tasks = [=](const auto& /*base*/) { return std::vector{task}; },
                .start = [=](TaskContext& context) { return std::make_unique<RemovalJob>(context, options, removal); },
                .criteria = criteria};
}

}  // namespace regreen::enzyme

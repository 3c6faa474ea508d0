#include "recipes/enzyme/enzyme.h"

#include <algorithm>

#include "base/regex.h"
#include "judge/test_files.h"
#include "propose/saved_text.h"
#include "recipes/enzyme/job.h"
#include "recipes/enzyme/side_files.h"
#include "recipes/lazy_reader.h"
#include "recipes/targets.h"
#include "workspace/diff.h"

namespace regreen::enzyme {
namespace {

// More would save little, and an interrupt loses what has not landed.
constexpr std::size_t kFilesConfirmedAtOnce = 25;

bool is_script(const std::string& path) { return Regex(R"(\.[cm]?[jt]sx?$)").search(path); }

bool has_enzyme_tests(const Project& project, const std::string& path, const std::string& text,
                      const FileOverlay& overlay) {
  LazyReader files(project);
  const Reader read = [&](const std::string& file) { return files.read(file, overlay); };
  if (!Regex(R"(\b(it|test)[.(])").search(text)) return false;
  const TestFile script(path, as_shown(text), read);
  const auto imports_it = [](const Binding& binding) { return is_enzyme_package(binding.module()); };
  const auto uses_it = [&](const Case& test) { return script.uses_enzyme(test); };
  // A helper that cannot be read may use Enzyme. The task then fails, and names the helper.
  return !script.cases().empty() && (std::ranges::any_of(script.bindings().all(), imports_it) ||
                                     std::ranges::any_of(script.cases(), uses_it) || !files.check());
}

Result<Strings> tests_in(const Project& project, const RecipeOptions& options, const FileOverlay& overlay) {
  const auto check = [](const std::string& name, const std::string& text) -> Result<> {
    if (is_script(name) && !TestFile(name, as_shown(text)).cases().empty()) return {};
    return fail(ErrorKind::usage, "{} has no Jest tests", name);
  };
  const auto is_wanted = [&](const auto& path, const auto& text) {
    return has_enzyme_tests(project, path, text, overlay);
  };
  return targets_in(project, options, overlay, {is_script, is_wanted, check});
}

Result<Recipe> recipe_for(const Project& project, RecipeOptions options, std::vector<Plan> plans) {
  if (trim(options.test).empty()) options.test = TRY(usual_jest_command(project));
  const auto shared = std::make_shared<RunState>(options, Confirmation(options.test, options.timeout));
  Recipe recipe{
      .name = std::string(kRecipeName), .with_work_left = Status::partial, .batch_size = kFilesConfirmedAtOnce};
  recipe.confirm = [shared](const Workspaces& workspaces, const Changes& changes) {
    return shared->confirmation.confirm(*workspaces.front(), changes);
  };
  for (auto& plan : plans) {
    plan.packages = TRY(Packages::seen_from((project.root / plan.path).parent_path()));
    TRY(check_packages(project, plan.packages, options.test));
    recipe.tasks.push_back({project.shown(plan.path), [plan, shared](Workspace& workspace, const Emit& emit) {
                              return std::make_unique<MigrationJob>(plan, *shared, workspace, emit);
                            }});
  }
  return recipe;
}

}  // namespace

Result<Recipe> migration(const Project& project, const RecipeOptions& options) {
  std::vector<Plan> plans;
  for (const auto& path : TRY(tests_in(project, options, {}))) plans.push_back({path});
  return recipe_for(project, options, plans);
}

Result<Recipe> verification(const Project& project, const RecipeOptions& options, const std::string& revision) {
  const ChangeSet all = TRY(changes_since(project, revision, role_of_path));
  const FileOverlay base = before(all);
  const Strings targets = TRY(tests_in(project, options, base));

  std::vector<Plan> plans;
  std::vector<ChangeSet> changes;
  for (const auto& target : targets) {
    ChangeSet change = all.contains(target) ? all : ChangeSet();
    // Each of the others is judged as its own task.
    for (const auto& other : targets) {
      if (other != target)
        std::erase_if(change,
                      [&](const auto& file) { return file.first == other || file.first == snapshot_path_of(other); });
    }
    Plan plan{.path = target, .is_verification = !change.empty()};
    for (const auto& [path, file] : change) plan.base[path] = file.before;
    plans.push_back(plan);
    changes.push_back(change);
  }
  Recipe recipe = TRY(recipe_for(project, options, plans));
  for (std::size_t i = 0; i < changes.size(); ++i) recipe.tasks[i].given = changes[i];
  return recipe;
}

}  // namespace regreen::enzyme

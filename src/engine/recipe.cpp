#include "engine/recipe.h"

#include <algorithm>

#include "judge/test_files.h"
#include "workspace/diff.h"

namespace regreen {
namespace {

Result<ChangeSet> as_new_files(const std::vector<Task>& tasks, const Project& project) {
  ChangeSet diff;
  for (const auto& task : tasks) {
    for (const auto& path : task.files) diff[path] = {std::nullopt, TRY(project.read(path, {}))};
  }
  return diff;
}

void give_parts_of(ChangeSet whole, std::vector<Task>& tasks, const Project& project) {
  const auto diff = std::make_shared<const ChangeSet>(std::move(whole));
  ChangeSet unclaimed = *diff;
  for (const auto& task : tasks) {
    for (const auto& path : task.scope.targets) unclaimed.erase(path);
  }
  for (auto& task : tasks) {
    ChangeSet seen;
    for (const auto& path : task.scope.targets) {
      if (diff->contains(path)) seen.insert(*diff->find(path));
    }
    // With several tasks, only those with changed files are responsible for files that belong to no task.
    const bool has_changed = std::ranges::any_of(task.files, [&](const auto& path) { return diff->contains(path); });
    task.given = GivenChange{.whole_diff = diff};
    if (!has_changed && tasks.size() > 1) continue;
    seen.insert(unclaimed.begin(), unclaimed.end());
    task.given->parts = partition_diff(seen, task.scope, project);
  }
}

}  // namespace

Result<Recipe> with_tasks(Recipe recipe, const Project& project, const std::optional<std::string>& revision) {
  recipe.criteria.lands_parts = recipe.with_work_left != Status::rejected;
  recipe.landing_together = recipe.inert_files;
  if (!revision) {
    recipe.tasks = TRY(recipe.find_tasks(std::nullopt));
    for (const auto& task : recipe.tasks) {
      if (recipe.batch_size == Recipe::kAllChanges)
        recipe.landing_together.insert(task.files.begin(), task.files.end());
    }
    return recipe;
  }
  const bool compares = recipe.given != Recipe::Given::whole_files;
  ChangeSet diff = compares ? TRY(changes_since(project, *revision, role_of_path)) : ChangeSet();
  recipe.tasks = TRY(recipe.find_tasks(before(diff)));
  if (!compares) diff = TRY(as_new_files(recipe.tasks, project));
  if (recipe.given == Recipe::Given::diff_if_any)
    std::erase_if(recipe.tasks, [&](const Task& task) { return !diff.contains(task.files.front()); });
  give_parts_of(std::move(diff), recipe.tasks, project);
  recipe.rank = {};
  return recipe;
}

Result<Verdict> baseline_of(const Recipe& recipe, const Task& task, Workspace& workspace) {
  BaselineCache baselines;
  TaskContext context(task, recipe.criteria, workspace, baselines, [](const Event&) { return Result<>(); });
  return recipe.start(context)->prepare();
}

}  // namespace regreen

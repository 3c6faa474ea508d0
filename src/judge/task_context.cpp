#include "judge/task_context.h"

#include <algorithm>

#include "judge/outcomes.h"

namespace regreen {

TaskContext::TaskContext(const Task& task, const Criteria& criteria, Workspace& workspace, BaselineCache& baselines,
                         Emit emit)
    : scope(task.scope),
      task_(task),
      criteria_(criteria),
      workspace_(workspace),
      baselines_(baselines),
      emit_(std::move(emit)),
      tree_version_(baselines.tree_version()) {
  if (!task.given) return;
  const DiffParts& parts = task.given->parts;
  base_ = differences_ = before(parts.change);
  Strings others;
  for (const ChangeSet* part : {&parts.added_tests, &parts.rest}) {
    for (const auto& [path, file] : *part) others.push_back(project().shown(path));
  }
  std::ranges::sort(others);
  if (!others.empty()) caveats.push_back("also changed, not checked: " + first_few(others));
}

Result<Content> TaskContext::pin(const std::string& path) {
  if (!base_.contains(path)) pin(path, TRY(project().read(path, {})));
  return base_.at(path);
}

void TaskContext::hide(const std::string& path) {
  scope.hidden.push_back(path);
  base_[path] = differences_[path] = std::nullopt;
}

std::string TaskContext::first_command() const {
  return command_for_task(criteria_.tests.front(), project(), task_.files, {}).before;
}

TestSession& TaskContext::session(const std::string& command) {
  return sessions_.try_emplace(command, workspace_, command, criteria_.timeout, criteria_.to_leave_out).first->second;
}

Result<std::shared_ptr<const Baseline>> TaskContext::baseline(const std::string& command) {
  return baselines_.get({command, tree_version_, BaselineCache::hash_of(differences_)},
                        [&] { return take_baseline(session(command), base_, task_.files); });
}

Result<std::shared_ptr<const Baseline>> TaskContext::unchecked_baseline(TestSession& session) {
  return baselines_.get({session.command(), tree_version_, BaselineCache::hash_of(differences_)},
                        [&] { return take_unchecked_baseline(session, base_); });
}

}  // namespace regreen

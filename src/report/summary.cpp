#include "report/summary.h"

#include <algorithm>

namespace regreen {

void Summary::add(const Entry& entry) {
  std::visit(Overloaded{
                 [&](const RunStarted& started) {
                   recipe = started.recipe;
                   for (const auto& target : started.targets) tasks.push_back({target});
                 },
                 [&](const Answered& answered) { usage += answered.reply.usage; },
                 [&](const TaskEnded& ended) {
                   const auto task = std::ranges::find(tasks, entry.target, &Task::target);
                   if (task != tasks.end()) task->result = ended;
                 },
                 [](const auto& /*other*/) {},
             },
             entry.event);
}

int Summary::exit_status() const {
  const auto any = [&](std::initializer_list<Status> statuses) {
    return std::ranges::any_of(tasks,
                               [&](const Task& task) { return std::ranges::count(statuses, task.result.status) > 0; });
  };
  if (any({Status::error})) return 3;
  if (any({Status::paused})) return 4;
  return any({Status::partial, Status::rejected, Status::conflict, Status::pending}) ? 1 : 0;
}

}  // namespace regreen

#pragma once

#include <functional>

#include "engine/merge_queue.h"
#include "engine/task_queue.h"

namespace regreen {

// Turns an exception into an error, so that one task's failure does not stop the rest.
template <class Work>
auto catch_exceptions(Work work) -> decltype(work()) try {
  return work();
} catch (const std::range_error& over_a_limit) {
  return fail(ErrorKind::environment, "{}", over_a_limit.what());
} catch (const std::exception& error) {
  return fail(ErrorKind::environment, "internal error: {}", error.what());
}

// One command's work, from its tasks to events in the journal and changes in the user's tree.
class Run {
 public:
  // Gets one event at a time, possibly while every workspace is locked, so it must not block.
  using Listener = std::function<void(const Entry&)>;

  Run(Project project, Journal& journal, std::string id, const Recipe& recipe, RunOptions options, Listener listener);

  // A task's failure is its status. This fails only for bad input, an interrupt, or a journal that cannot be written.
  Result<> execute(const Checkpoints& checkpoints);

  Emit emitter(const std::string& target);

 private:
  Result<> fill_pool();
  Result<> enqueue(const Checkpoints& checkpoints);
  Result<> sort_by_rank(std::vector<Assignment>& assignments);
  Result<std::vector<Assignment>> submit(const Task& task, PendingChange pending);
  Result<std::vector<Assignment>> work_on(const Assignment& assignment, PooledWorkspace& pooled);
  void work(PooledWorkspace& pooled);

  Project project_;
  Journal& journal_;
  std::string id_;
  const Recipe& recipe_;
  RunOptions options_;
  Listener listener_;
  std::mutex listening_;
  WorkspacePool pool_;
  Solver solver_;
  MergeQueue merge_queue_;
  TaskQueue queue_;
};

}  // namespace regreen

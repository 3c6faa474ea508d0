#pragma once

#include <condition_variable>
#include <deque>

#include "engine/solver.h"

namespace regreen {

// The tasks that wait for a worker. A running task may add more, so workers stay until all tasks are done.
class TaskQueue {
 public:
  void add(std::vector<Assignment> assignments);

  // Blocks until a task is ready. Returns nothing once all tasks are done, or a task has failed the run.
  std::optional<Assignment> take();

  // Call once for each task from take().
  void finish(Result<std::vector<Assignment>> more);

  // Call these only while no worker is running.
  bool empty() const { return waiting_.empty(); }
  const Result<>& outcome() const { return outcome_; }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Assignment> waiting_;
  int under_way_ = 0;
  Result<> outcome_;
};

}  // namespace regreen

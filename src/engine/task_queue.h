#pragma once

#include <condition_variable>
#include <deque>

#include "engine/solver.h"

namespace regreen {

// The tasks that wait for a job. One that is under way may add more, so jobs stay until all are done.
class TaskQueue {
 public:
  void add(std::vector<Assignment> assignments);

  // Waits for one. Gives nothing once all are done, or one has failed the run.
  std::optional<Assignment> take();

  // For each one taken.
  void finish(Result<std::vector<Assignment>> more);

  // These are for when no job is running.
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

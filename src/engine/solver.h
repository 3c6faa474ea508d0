#pragma once

#include <atomic>

#include "engine/checkpoint.h"
#include "engine/few_shot_examples.h"
#include "engine/options.h"
#include "engine/search.h"

namespace regreen {

// A task, and what it starts from.
struct Assignment {
  const Task* task = nullptr;
  std::vector<Reply> replies;                   // the model's replies, saved before a resume
  std::optional<PendingChange> earlier_change;  // its change to files that another task has changed since
  std::string fingerprint;                      // of the files as they were when `replies` were given
};

// Takes one task from its baseline to its best change. Threads may share it.
class Solver {
 public:
  Solver(const Project& project, const Recipe& recipe, const RunOptions& options)
      : project_(project), recipe_(recipe), options_(options) {}

  BaselineCache& baselines() { return baselines_; }

  // The change is empty unless it is to land.
  Result<PendingChange> work_on(const Assignment& assignment, PooledWorkspace& pooled, const Emit& emit);

 private:
  class Work;

  // Why the model or the agent gets no more tasks; nothing if it may continue. The reason is shown once.
  Result<std::optional<Finding>> reason_to_stop(const Emit& emit);

  bool may_use_rules() const { return recipe_.has_rules && options_.use_rules && options_.extra_instructions.empty(); }

  const Project& project_;
  const Recipe& recipe_;
  const RunOptions& options_;
  BaselineCache baselines_;
  FewShotExamples examples_;
  std::atomic<bool> has_shown_stop_ = false;
};

TaskEnded ended_by(const Error& error);

}  // namespace regreen

#pragma once

#include "engine/recipe.h"
#include "engine/workspace_pool.h"

namespace regreen {

// The search for one task's change. The best attempt so far is kept even if a step fails.
class Search {
 public:
  Search(Job& job, TaskContext& task, PooledWorkspace& pooled) : job_(job), task_(task), pooled_(pooled) {}

  Result<> prepare();

  // Judges what `proposer` suggests, until nothing remains or it stops.
  Result<> improve(Proposer& proposer);

  Result<> consider(const ChangeSet& proposed, std::string_view by);

  void add_explanations(const Proposer& proposer) { proposer.explain(best_.verdict.remaining); }

  const Verdict& baseline() const { return baseline_; }
  const Attempt& best() const { return best_; }
  const Attempt& last() const { return last_; }
  const std::string& best_by() const { return best_by_; }
  int attempts() const { return attempts_; }

  // Rewrites the findings' paths as the user would type them.
  Findings shown(Findings findings) const;

 private:
  Result<> keep_sound_parts(std::string_view by);
  Result<> judge_with_all_tests(std::string_view by);
  Result<> judge(const ChangeSet& change, std::string_view by, bool runs_all_tests = false);

  Job& job_;
  TaskContext& task_;
  PooledWorkspace& pooled_;
  Verdict baseline_;
  Attempt best_, last_;
  Attempt best_with_all_tests_;  // `best_`, as it last was with a verdict that is not provisional
  std::string best_by_;
  ChangeSet by_rules_;
  int attempts_ = 0;
  int criteria_version_ = 0;  // Job::criteria_version() at the last verdict
};

}  // namespace regreen

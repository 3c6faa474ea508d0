#pragma once

#include "engine/recipe.h"
#include "engine/workspace_pool.h"

namespace regreen {

// The search for one task's change. What it has found is still there after a step fails.
class Search {
 public:
  Search(Job& job, PooledWorkspace& pooled, const Project& project, const Recipe& recipe,
         std::string extra_instructions, Emit emit)
      : job_(job),
        pooled_(pooled),
        project_(project),
        recipe_(recipe),
        extra_instructions_(std::move(extra_instructions)),
        emit_(std::move(emit)) {}

  Result<> prepare();

  // Judges what `proposer` suggests, until nothing remains or it stops.
  Result<> improve(Proposer& proposer);

  Result<> consider(const ChangeSet& change, std::string_view by);

  void let_explain(const Proposer& proposer) { proposer.explain(best_.verdict.remaining); }

  const Verdict& baseline() const { return baseline_; }
  const Attempt& best() const { return best_; }
  const Attempt& last() const { return last_; }
  const std::string& best_by() const { return best_by_; }
  int attempts() const { return attempts_; }

  // With paths as the user would write them.
  Findings shown(Findings findings) const;

 private:
  Result<Verdict> judge(const ChangeSet& change, std::string_view by);

  Job& job_;
  PooledWorkspace& pooled_;
  const Project& project_;
  const Recipe& recipe_;
  std::string extra_instructions_;
  Emit emit_;
  Verdict baseline_;
  Attempt best_, last_;
  std::string best_by_;
  ChangeSet by_rules_;
  int attempts_ = 0;
  int criteria_version_ = 0;  // the job's, at the last verdict
};

}  // namespace regreen

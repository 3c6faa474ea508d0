#pragma once

#include "engine/recipe.h"

namespace regreen {

// The search for one task's change. What it has found is still there after a step fails.
class Search {
 public:
  Search(Job& job, Workspace& workspace, Emit emit) : job_(job), workspace_(workspace), emit_(std::move(emit)) {}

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
  // Lets go of the user's tree afterwards, whatever came of it, unless the job keeps a process there.
  Result<Verdict> released(Result<Verdict> verdict);

  Job& job_;
  Workspace& workspace_;
  Emit emit_;
  Verdict baseline_;
  Attempt best_, last_;
  std::string best_by_;
  int attempts_ = 0;
};

}  // namespace regreen

#pragma once

#include "judge/baseline_cache.h"
#include "judge/criteria.h"
#include "judge/task.h"

namespace regreen {

// A change that has passed its task's checks.
struct JudgedChange {
  const Task* task = nullptr;
  const ChangeSet* change = nullptr;
  Tally tests;  // the tally of the task's tests before the change
};

// By the task's target.
using Objections = std::map<std::string, Findings>;

// Runs each task's commands afresh with all of `changes` applied, spread over the workspaces. If any command fails,
// bisects to admit as many changes as pass together, and returns the findings against the rest.
Result<Objections> check_together(const std::vector<Workspace*>& workspaces, BaselineCache& baselines,
                                  const Criteria& criteria, std::vector<JudgedChange> changes);

}  // namespace regreen

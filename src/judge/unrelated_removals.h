#pragma once

#include "base/text.h"
#include "journal/records.h"

namespace regreen {

// What a task is about.
struct TaskSubject {
  Findings findings;        // on the code before any change
  std::string description;  // in the user's own words
  bool may_remove = false;  // the user has said that the task deletes code
};

// A finding for each definition that `change` removes although the task gives no reason to. A model that rewrites a
// file drops such code by accident, and tests that do not cover the code cannot tell.
Findings check_removals_related(const ChangeSet& change, const TaskSubject& subject);

}  // namespace regreen

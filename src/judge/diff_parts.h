#pragma once

#include "judge/scope.h"
#include "workspace/project.h"

namespace regreen {

// A user's diff, as one task sees it.
struct DiffParts {
  ChangeSet change;       // the task's own files, and any edit to other tests or to runner settings
  ChangeSet added_tests;  // new files of tests, and those that only grew
  ChangeSet rest;
};

// `diff` must not contain another task's files.
DiffParts partition_diff(const ChangeSet& diff, const Scope& scope, const Project& project);

}  // namespace regreen

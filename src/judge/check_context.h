#pragma once

#include "judge/check.h"
#include "judge/diff_sides.h"
#include "judge/task_context.h"
#include "judge/verdict.h"

namespace regreen {

// A change to judge.
struct Proposal {
  ChangeSet change;
  bool is_generated = false;    // by a model or an agent, and not by rules or a person
  ChangeSet inherited;          // the change by the recipe's rules that this proposal builds on
  bool is_baseline = false;     // no change at all: the checks say what there is to do
  bool runs_all_tests = false;  // even if a few of them would show a failure
};

// One of the task's test commands, before and after the change.
struct TestRunPair {
  TestCommand command;
  TestSession& session;  // runs `command.after`. Its last fresh run gave `report`
  std::shared_ptr<const Baseline> baseline;
  TestReport report;
  Findings forbidden_writes;

  // If only some tests ran, `baseline` and `report` hold only those, and `report` is not green.
  std::vector<TestResult> selection;
  int passing_not_run = 0;
};

// The input of a check. Expensive values are computed on first use, and only once.
class CheckContext {
 public:
  CheckContext(TaskContext& task_context, const Proposal& given_proposal, const Checks& all_checks,
               const Verdict& verdict)
      : task(task_context),
        proposal(given_proposal),
        change(given_proposal.change),
        checks(all_checks),
        so_far(verdict) {}

  TaskContext& task;
  const Proposal& proposal;
  const ChangeSet& change;
  const Checks& checks;
  const Verdict& so_far;  // what the earlier checks have found
  Memo memo;

  // The project with the change made, as it would land.
  FileOverlay overlay() const { return with_change(task.base(), so_far.final_change.value_or(change)); }

  // Both versions of each file. A moved file is compared with its old version.
  Result<const ChangedFiles*> files();

  // The task's files, or if it names none, the changed files.
  Strings files_at_issue() const;

  // The change, divided into code and tests.
  Result<const DiffSides*> sides();
  // Runs the task's test commands in order. For a change, it stops after the first that fails.
  Result<const std::vector<TestRunPair>*> test_runs();
};

Strings paths_of(const ChangedFiles& files);

}  // namespace regreen

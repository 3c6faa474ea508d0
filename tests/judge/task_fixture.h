#pragma once

#include "journal/journal.h"
#include "judge/pipeline.h"
#include "support/sandbox.h"

namespace regreen {

// A task with no commands, in an empty project.
class TaskFixture {
 public:
  explicit TaskFixture(Criteria criteria = {})
      : criteria_(std::move(criteria)),
        workspace_(must(Workspace::open(must(Project::find(sandbox_.root())),
                                        {.isolation = Isolation::in_place, .journal = journal_.get()}))),
        context_(task_, criteria_, *workspace_, baselines_, [](const Event&) { return Result<>(); }) {}

  TaskContext& context() { return context_; }

 private:
  Sandbox sandbox_;
  std::unique_ptr<Journal> journal_ = must(Journal::in_memory());
  Task task_{.scope = {.allowed = {"**"}}};
  Criteria criteria_;
  BaselineCache baselines_;
  std::unique_ptr<Workspace> workspace_;
  TaskContext context_;
};

}  // namespace regreen

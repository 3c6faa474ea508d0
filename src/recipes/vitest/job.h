#pragma once

#include <mutex>

#include "engine/recipe.h"
#include "recipes/options.h"
#include "recipes/vitest/commands.h"
#include "recipes/vitest/project_edits.h"

namespace regreen::vitest {

// What a run's tasks share. The first task to start fills in the survey and the edits.
struct RunState {
  RecipeOptions options;
  Commands commands;
  std::mutex mutex;
  std::optional<Survey> survey;
  ProjectEdits edits;
};

// Moves one test file, with its snapshots.
class MoveJob final : public Job {
 public:
  MoveJob(RunState& state, TaskContext& task)
      : state_(state), task_(task), project_(task.project()), path_(task.task().files.front()) {}

  Result<Verdict> prepare() override;
  Checks checks() override;
  Result<ChangeSet> with_implied_edits(ChangeSet change) override;
  std::unique_ptr<Proposer> rules() override;
  PromptSpec prompt_spec() override;

 private:
  Result<> survey_once();
  Result<> rewrite();
  Result<CheckResult> check_jest_is_gone(const CheckContext& context) const;
  Result<CheckResult> check_run_under_vitest(CheckContext& context) const;
  Result<CheckResult> check_snapshots_kept(const CheckContext& context) const;
  Result<CheckResult> check_titles_kept(CheckContext& context) const;
  Result<std::string> first_message(const Draft& draft, const Findings& findings, std::size_t byte_budget) const;

  RunState& state_;
  TaskContext& task_;
  const Project& project_;
  std::string path_;
  JestSettings settings_;
  std::string original_;
  Rewritten rewritten_;  // encoded as the file is
  FileChange snapshots_;
  int cases_ = 0;
};

}  // namespace regreen::vitest

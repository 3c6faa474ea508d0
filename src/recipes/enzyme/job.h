#pragma once

#include "engine/recipe.h"
#include "recipes/enzyme/enzyme.h"
#include "recipes/enzyme/migration.h"
#include "recipes/enzyme/original.h"
#include "recipes/enzyme/project_tools.h"
#include "recipes/enzyme/survey.h"
#include "recipes/per_workspace.h"

namespace regreen::enzyme {

// What a run's tasks share.
struct RunState {
  RecipeOptions options;
  bool may_edit_settings = false;  // the user has named a folder, and not only single files
  Surveys surveys;
  PerWorkspace<MutationRunner> runners;
  PerWorkspace<JestDomPlanner> jest_dom_planners;

  // For `verify` of a diff that removes Enzyme: the whole suite runs once, whichever task asks first.
  std::mutex suite_mutex;
  std::optional<CheckResult> suite_result;
};

class MigrationJob final : public Job {
 public:
  MigrationJob(RunState& state, TaskContext& task);

  Result<Verdict> prepare() override;
  Checks checks() override;
  Result<ChangeSet> with_implied_edits(ChangeSet change) override;
  std::unique_ptr<Proposer> rules() override;
  PromptSpec prompt_spec() override;
  Result<std::optional<ChangeSet>> without_rejected_parts(const Attempt& best, const Attempt& rejected) override;

 private:
  Result<> prepare_for_given_removal(const ChangeSet& given);
  Result<CheckResult> check_given_removal();
  Result<> record_for_rules();
  Original original() const { return {*migration_.before, migration_.recording, packages_}; }

  RunState& state_;
  TaskContext& task_;
  Migration migration_;
  ProjectTools tools_;
  Packages packages_;
  RunResult inlined_recording_;
};

}  // namespace regreen::enzyme

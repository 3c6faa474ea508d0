#pragma once

#include "engine/recipe.h"
#include "recipes/enzyme/enzyme.h"
#include "recipes/enzyme/migration.h"
#include "recipes/enzyme/original.h"
#include "recipes/per_workspace.h"

namespace regreen::enzyme {

// What a run's tasks share.
struct RunState {
  RecipeOptions options;
  PerWorkspace<MutationRunner> runners;
};

class MigrationJob final : public Job {
 public:
  MigrationJob(RunState& state, TaskContext& task);

  Result<Verdict> prepare() override;
  Checks checks() override;
  std::unique_ptr<Proposer> rules() override;
  PromptSpec prompt_spec() override;
  Result<std::optional<ChangeSet>> without_rejected_parts(const Attempt& best, const Attempt& rejected) override;

 private:
  Original original() const { return {*migration_.before, migration_.recording, packages_}; }

  TaskContext& task_;
  Migration migration_;
  Packages packages_;
};

}  // namespace regreen::enzyme

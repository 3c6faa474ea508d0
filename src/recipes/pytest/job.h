#pragma once

#include "engine/recipe.h"
#include "recipes/options.h"
#include "recipes/pytest/rules/rules.h"

namespace regreen::pytest {

// What a run's tasks share.
struct RunState {
  RecipeOptions options;
  Strategy strategy;
  std::map<std::string, Findings> questions;  // by the target of the task that asks them
};

class MigrationJob final : public Job {
 public:
  MigrationJob(const RunState& state, TaskContext& task) : state_(state), task_(task), paths_(task.scope.targets) {}

  Result<Verdict> prepare() override;
  Checks checks() override;
  std::unique_ptr<Proposer> rules() override;
  PromptSpec prompt_spec() override;

  Result<std::vector<Strategy>> strategies() const;
  Result<ChangeSet> rewrite(const Strategy& strategy) const;

 private:
  Result<CheckResult> check_leftovers(CheckContext& context) const;
  Result<CheckResult> check_loaded_tests(CheckContext& context) const;
  Result<std::string> first_message(const Draft& draft, const Findings& findings, std::size_t byte_budget) const;

  const RunState& state_;
  TaskContext& task_;
  Strings paths_;
  ModuleTexts collectors_;  // the new text of the files that collect suites, which keep unittest
};

}  // namespace regreen::pytest

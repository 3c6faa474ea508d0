#pragma once

#include "engine/recipe.h"
#include "recipes/options.h"
#include "recipes/speedup/settings/suite_profile.h"

namespace regreen::speedup {

// Applies the remedies among the settings that leave the whole suite testing what it did. It has only rules.
class SettingsJob final : public Job {
 public:
  // The remedies are timed on `specs`.
  SettingsJob(const RecipeOptions& options, Strings specs, TaskContext& task);

  Result<Verdict> prepare() override;
  Checks checks() override;
  std::unique_ptr<Proposer> rules() override;
  PromptSpec prompt_spec() override;
  bool has_prompt() const override { return false; }

 private:
  Result<std::optional<ChangeSet>> choose_remedies();
  Result<const Findings*> compare(const ChangeSet& change);
  Result<CheckResult> check_suite(const ChangeSet& change);
  Result<CheckResult> check_gain(const ChangeSet& change);

  TaskContext& task_;
  Strings specs_;
  SuiteRunner runner_;
  SettingsFiles files_;
  SuiteProfile profile_;
  SuiteRun original_;  // of all that the command runs
  std::vector<std::pair<ChangeSet, Findings>> compared_;
  std::vector<const Saving*> chosen_;
  Strings refusals_;
};

}  // namespace regreen::speedup

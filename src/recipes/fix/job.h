#pragma once

#include "engine/recipe.h"
#include "recipes/fix/holdout.h"
#include "recipes/fix/localization.h"

namespace regreen {

class FixJob final : public Job {
 public:
  FixJob(RecipeOptions options, TaskContext& task) : options_(std::move(options)), task_(task) {}

  Result<Verdict> prepare() override;
  Checks checks() override;
  PromptSpec prompt_spec() override;

 private:
  Result<std::shared_ptr<const Baseline>> take_baseline_without_holdout();
  Result<> find_tests(const TestReport& report);

  Result<std::string> first_message(const Draft& draft, const Findings& findings, std::size_t byte_budget);
  std::string likeliest_file() const;

  RecipeOptions options_;
  TaskContext& task_;
  std::optional<Holdout> holdout_;
  std::optional<Localization> fault_;
  ChangeSet localized_change_;  // the draft that `fault_` is about
};

}  // namespace regreen

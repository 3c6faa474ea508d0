#pragma once

#include "recipes/codemod/delivery.h"
#include "recipes/codemod/trial_set.h"
#include "recipes/options.h"

namespace regreen::codemod {

// Writes a codemod, or judges one that a person has written.
class WritingJob final : public Job {
 public:
  WritingJob(Folder folder, RecipeOptions options, bool is_verification, Workspace& workspace, Emit emit);

  Result<std::optional<Pause>> preflight(const Ask& ask) override;
  Result<Verdict> prepare() override;
  Result<Verdict> judge(const ChangeSet& change) override;
  int criteria_version() const override { return conversations_; }
  std::unique_ptr<Proposer> rules() override;
  PromptSpec prompt_spec() override;

 private:
  Result<> gather();
  Result<Verdict> judge_codemod(const std::string& text);
  Result<std::string> check_statically(const std::string& text, Verdict& verdict);
  void check_outputs(const Application& application, Verdict& verdict) const;
  Result<> finish(const std::string& text, const std::vector<Transformed>& results, Verdict& verdict);
  Result<> account_for(const std::vector<Transformed>& results, Verdict& verdict) const;
  Result<std::string> first_message(const Draft& draft, Findings findings, std::size_t byte_budget);

  Folder folder_;
  RecipeOptions options_;
  bool is_verification_;
  Workspace& workspace_;
  const Project& project_;
  Emit emit_;
  WarmNode node_;
  TrialSet trials_;
  Runner runner_;
  Content new_variations_;  // the text of a file that the folder lacks
  Ask ask_;                 // for fresh ones, unless a person has reviewed them
  int conversations_ = 0;
  ChangeSet lacking_;  // what a codemod that is right already comes without
};

}  // namespace regreen::codemod

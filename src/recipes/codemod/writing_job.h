#pragma once

#include "engine/recipe.h"
#include "recipes/codemod/generated_tests.h"
#include "recipes/codemod/rules/derived_codemod.h"
#include "recipes/codemod/sample_set.h"
#include "recipes/options.h"

namespace regreen::codemod {

// Writes a codemod, or judges a codemod that a person wrote.
class WritingJob final : public Job {
 public:
  WritingJob(Folder folder, RecipeOptions options, TaskContext& task);

  Result<std::optional<Pause>> preflight(const Ask& ask) override;
  Result<Verdict> prepare() override;
  Checks checks() override;
  int criteria_version() const override { return conversations_; }
  std::unique_ptr<Proposer> rules() override;
  PromptSpec prompt_spec() override;

 private:
  Result<> gather();
  Result<std::string> questions_for_review(const std::string& variations);
  Result<Verdict> judge_text(const Content& text);

  // The proposed codemod, the static tools' fixes and problems, and the fixed codemod's output for each sample.
  struct Candidate {
    std::string text;
    Checked checked;
    Application application;
  };
  Result<const Candidate*> candidate(CheckContext& context);
  Result<> exempt_derived_code(Candidate& made);

  Result<CheckResult> check_outputs(CheckContext& context);
  Result<CheckResult> check_statically(CheckContext& context);
  Result<CheckResult> check_generated_tests(CheckContext& context);
  Result<> describe(const std::vector<Transformed>& results, CheckResult& result) const;
  Result<std::string> first_message(const Draft& draft, Findings findings, std::size_t byte_budget);

  Folder folder_;
  RecipeOptions options_;
  bool is_verification_;
  TaskContext& task_;
  const Project& project_;
  WarmNode node_;
  SampleSet sample_set_;
  Runner runner_;
  Content new_variations_;  // the text for input-variations.md, if the folder lacks that file
  Ask ask_;                 // asks the model for new variations; set only if the review is skipped
  int conversations_ = 0;
  bool has_model_ = false;
  DerivedCodemod derived_;
  ChangeSet missing_files_;  // the files that an already correct codemod lacks
};

}  // namespace regreen::codemod

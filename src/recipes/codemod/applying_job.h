#pragma once

#include "engine/recipe.h"
#include "recipes/codemod/folder.h"
#include "recipes/codemod/leftovers.h"
#include "recipes/codemod/warm_node.h"
#include "recipes/options.h"
#include "recipes/per_workspace.h"

namespace regreen::codemod {

// What a run's tasks share.
struct RunState {
  RunState(Folder read, RecipeOptions given);

  Folder folder;
  RecipeOptions options;
  Leftovers leftovers;
  PerWorkspace<WarmNode> nodes;
};

// Applies a finished codemod to one of the user's files.
class ApplyingJob final : public Job {
 public:
  ApplyingJob(RunState& state, TaskContext& task);

  Result<Verdict> prepare() override;
  Checks checks() override;
  std::unique_ptr<Proposer> rules() override;
  PromptSpec prompt_spec() override;

 private:
  Result<CheckResult> check_output(CheckContext& context);
  Result<CheckResult> check_leftover(CheckContext& context);
  Result<> format(CheckContext& context, CheckResult& result);
  Result<const Outline*> outline_after(CheckContext& context);
  std::string text_after(const ChangeSet& change) const;
  Result<Transformed> transform(const std::string& text);
  std::string with_names_kept(const std::string& text, const Outline& outline) const;

  std::string path_;
  Content saved_;  // the file's original bytes
  RunState& state_;
  TaskContext& task_;
  const Project& project_;
  WarmNode& node_;
  Sample example_;
  Outline before_;
  Transformed transformed_;
  std::size_t leftovers_before_ = 0;
};

}  // namespace regreen::codemod

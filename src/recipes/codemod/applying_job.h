#pragma once

#include "recipes/codemod/folder.h"
#include "recipes/codemod/warm_node.h"
#include "recipes/custom/checks.h"
#include "recipes/options.h"
#include "recipes/per_workspace.h"

namespace regreen::codemod {

// What outlasts one task.
struct RunState {
  RunState(Folder read, RecipeOptions given);

  Folder folder;
  RecipeOptions options;
  std::vector<Strings> obsolete;  // words that the migration does away with, where they stand together
  custom::Checks checks;
  PerWorkspace<WarmNode> nodes;
};

// Applies a finished codemod to one of the user's files.
class ApplyingJob final : public Job {
 public:
  // For a verification, `at_base` is the file as it was.
  ApplyingJob(std::string path, Content at_base, RunState& shared, Workspace& workspace);

  Result<Verdict> prepare() override;
  Result<Verdict> judge(const ChangeSet& change) override;
  std::unique_ptr<Proposer> rules() override;
  PromptSpec prompt_spec() override;

 private:
  Result<Transformed> transform(const std::string& text);
  Findings leftovers_in(const std::string& text) const;

  std::string path_;
  Content saved_;
  RunState& shared_;
  Workspace& workspace_;
  const Project& project_;
  WarmNode& node_;
  Sample example_;
  Outline before_;
  Transformed transformed_;
};

}  // namespace regreen::codemod

#pragma once

#include "judge/changed_file.h"
#include "recipes/custom/checks.h"
#include "recipes/options.h"

namespace regreen::custom {

// What outlasts one task.
struct RunState {
  RunState(Manifest read, RecipeOptions given);

  Manifest manifest;
  RecipeOptions options;
  Checks checks;
};

class MigrationJob final : public Job {
 public:
  // For a verification, `base` has the changed files as they were.
  MigrationJob(std::string path, FileOverlay base, RunState& shared, Workspace& workspace, Emit emit);

  Result<Verdict> prepare() override;
  Result<Verdict> judge(const ChangeSet& change) override;
  std::unique_ptr<Proposer> rules() override;
  PromptSpec prompt_spec() override;
  Result<TaskSubject> subject() const override;

 private:
  Findings read(const ChangeSet& change, Verdict& verdict) const;
  Result<Findings> matches_in(const std::string& path, const FileOverlay& overlay, std::size_t most) const;
  Result<std::optional<ChangeSet>> rewrite();
  Result<std::string> first_message(const Draft& draft, const Findings& findings, std::size_t byte_budget) const;

  std::string path_;
  FileOverlay base_;
  RunState& shared_;
  const Manifest& manifest_;
  Workspace& workspace_;
  const Project& project_;
  Emit emit_;
  Scope scope_;
  std::optional<Finding> rewrite_failure_;
};

// The file, and what else the recipe and --allow let its task edit.
Scope scope_of(const std::string& path, const RunState& shared, const Project& project);

}  // namespace regreen::custom

#pragma once

#include "judge/changed_file.h"
#include "recipes/enzyme/confirmation.h"
#include "recipes/enzyme/enzyme.h"
#include "recipes/enzyme/packages.h"
#include "recipes/enzyme/parity.h"
#include "recipes/enzyme/vacuity.h"
#include "recipes/lazy_reader.h"
#include "recipes/per_workspace.h"

namespace regreen::enzyme {

// What outlasts one task.
struct RunState {
  RecipeOptions options;
  Confirmation confirmation;
  PerWorkspace<MutationRunner> runners;
};

struct Plan {
  std::string path;
  Packages packages;
  FileOverlay base;  // for a verification, each changed file as it was
  bool is_verification = false;
};

class MigrationJob final : public Job {
 public:
  MigrationJob(Plan plan, RunState& shared, Workspace& workspace, Emit emit);

  Result<Verdict> prepare() override;
  Result<Verdict> judge(const ChangeSet& change) override;
  std::unique_ptr<Proposer> rules() override;
  PromptSpec prompt_spec() override;

 private:
  Reader reader(const ChangeSet& change) const;
  bool is_component(const std::string& path) const;
  Findings check_files(const ChangedFiles& files, Verdict& verdict) const;
  Findings check_cases_are_kept(const TestFile& after) const;
  Vocabulary vocabulary(const ChangeSet& change) const;
  Result<> examine(const FileVersion& migrated, Verdict& verdict);
  Result<> check_parity(const FileVersion& migrated, const std::vector<Succession>& cases, Verdict& verdict);
  void check_assertion_count(const Succession& pair, const TestFile& after, Verdict& verdict) const;
  void account_for(const TestFile& now, Verdict& verdict) const;

  Plan plan_;
  RunState& shared_;
  Workspace& workspace_;
  const Project& project_;
  MutationRunner& runner_;
  Emit emit_;
  mutable LazyReader files_;
  std::optional<TestFile> before_;
  RunResult survey_;
  std::optional<Parity> parity_;
};

}  // namespace regreen::enzyme

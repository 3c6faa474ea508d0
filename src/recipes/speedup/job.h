#pragma once

#include "engine/recipe.h"
#include "recipes/options.h"
#include "recipes/per_workspace.h"
#include "recipes/speedup/examiner.h"
#include "recipes/speedup/profile.h"

namespace regreen::speedup {

// What outlasts one task.
struct RunState {
  RecipeOptions options;
  PerWorkspace<WarmRspec> servers;

  WarmRspec& server_in(Workspace& workspace) { return servers.in(workspace, options.test, options.timeout); }
};

struct Target {
  std::string path;
  std::optional<std::string> at_base;  // for a verification, the spec as it was
  Findings objections;                 // and what is wrong with the changes beside it
  Strings caveats;
};

class SpeedupJob final : public Job {
 public:
  SpeedupJob(Target target, RunState& shared, Workspace& workspace, Emit emit);

  Result<Verdict> prepare() override;
  Result<Verdict> judge(const ChangeSet& change) override;
  std::unique_ptr<Proposer> rules() override;
  PromptSpec prompt_spec() override;

 private:
  Result<> check_can_share() const;
  Findings read(const ChangeSet& change) const;
  Result<> examine(const std::string& text, Verdict& verdict);
  Result<std::string> first_message(const Draft& draft, const Findings& findings, std::size_t byte_budget);

  Target target_;
  const RecipeOptions& options_;
  Workspace& workspace_;
  const Project& project_;
  WarmRspec& rspec_;
  Emit emit_;
  std::string saved_;
  Observed original_;
  Profile profile_;
  std::unique_ptr<Examiner> examiner_;
  bool is_steady_ = false;  // the original has passed in random orders
};

}  // namespace regreen::speedup

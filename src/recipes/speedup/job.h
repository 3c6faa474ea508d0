#pragma once

#include "engine/recipe.h"
#include "recipes/speedup/rubocop.h"
#include "recipes/speedup/run_state.h"
#include "recipes/speedup/spec_comparer.h"

namespace regreen::speedup {

// Shares the repeated set-up of one spec.
class SpeedupJob final : public Job {
 public:
  SpeedupJob(RunState& state, TaskContext& task);

  Result<Verdict> prepare() override;
  Checks checks() override;
  std::unique_ptr<Proposer> rules() override;
  PromptSpec prompt_spec() override;

 private:
  Result<Profile> first_profile(const std::shared_ptr<const SpecFiles>& spec_files);
  Result<> trace_original(const std::shared_ptr<const SpecFiles>& spec_files);
  Verdict verdict_on_original() const;
  Result<> check_can_share() const;
  CheckResult check_setup_only(const ChangeSet& change) const;
  Result<CheckResult> check_observations(const ChangeSet& change);
  Result<CheckResult> check_parity(const ChangeSet& change);
  Result<CheckResult> check_last_runs(const ChangeSet& change);
  Result<CheckResult> check_rubocop(const ChangeSet& change);
  Result<CheckResult> check_gain(const ChangeSet& change);
  Result<CheckResult> check_repetition(const ChangeSet& change);
  Result<const ComparisonResult*> examine(const ChangeSet& change);
  Result<std::string> first_message(const Draft& draft, const Findings& findings, std::size_t byte_budget);

  TaskContext& task_;
  std::string path_;
  const RunState& state_;
  const Project& project_;
  WarmRspec& rspec_;
  std::string saved_;  // the spec's original bytes
  SpecRun original_;
  Profile profile_;
  std::unique_ptr<SpecComparer> comparer_;
  std::optional<Rubocop> rubocop_;
  bool is_checked_for_flakiness_ = false;  // the original has passed in random orders
};

}  // namespace regreen::speedup

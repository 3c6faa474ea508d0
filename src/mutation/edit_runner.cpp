#include "mutation/edit_runner.h"

#include <algorithm>

#include "base/printable.h"

namespace regreen {
namespace {

// A mutant's time limit is kMinTime plus kSlowdownOfTests times its tests' usual time.
constexpr Seconds kMinTime{1.5};
constexpr Seconds kMaxTestTimeout{60};  // a mutant that loops for ever uses all of its time limit
constexpr int kSlowdownOfTests = 5;
// Multiplies the time limit of a control run, and of the rerun that confirms a timeout.
constexpr int kTimeoutFactorToConfirm = 4;

Seconds time_of(const TestGroup& tests) {
  Seconds total{};
  for (const TestResult* test : tests) total += test->time;
  return total;
}

// Returns nullopt if the run ended before it reached the group.
std::optional<MutantResult> result_for(const TestGroup& group, const TestReport& run,
                                       const std::map<std::string, Outcome>& outcomes, bool has_new_error) {
  using enum MutantOutcome;
  if (!run.cannot_run.empty()) return MutantResult{.outcome = runner_error, .error = run.cannot_run};
  if (group.empty()) return MutantResult{run.exit.timed_out ? timed_out : run.exit.ok() ? survived : killed};
  std::size_t reported = 0;
  for (const TestResult* test : group) {
    const auto found = outcomes.find(test->id);
    if (found == outcomes.end()) continue;
    if (found->second == Outcome::failed) return MutantResult{run.exit.timed_out ? timed_out : killed};
    ++reported;
  }
  // An error that comes after a test has passed, as from a timer, depends on timing and is not that test's kill.
  if (reported == group.size()) return MutantResult{survived};
  if (run.tally().failed > 0) return std::nullopt;
  return MutantResult{run.exit.timed_out ? timed_out : has_new_error ? build_failed : survived};
}

}  // namespace

Result<KillMatrix> EditRunner::run_plan(const MutantPlan& plan, Controls controls) {
  std::vector<GroupId> all;
  for (const auto& [group, mutants] : plan) all.push_back(group);
  planned_ = tests_of(all);
  if (planned_.empty()) return run_mutants(plan, Controls::each_selection);
  if (!TRY(passes_unmutated(options_for(planned_, kTimeoutFactorToConfirm)))) {
    TRY(drop_tests_whose_ids_change());
    planned_ = tests_of(all);
    return run_mutants(plan, Controls::each_selection);
  }
  if (mutants_leave_files_) return run_mutants(plan, controls);

  // A file that one mutant leaves behind may fail the tests on later mutants, which would then seem killed.
  KillMatrix matrix = TRY(run_mutants(plan, controls));
  std::set<MutantId> mutants;
  for (const auto& [group, own] : plan) mutants.insert(own.begin(), own.end());
  if (mutants.size() > 1) TRY(passes_control(options_for(planned_, kTimeoutFactorToConfirm)));
  return mutants_leave_files_ ? run_mutants(plan, controls) : matrix;
}

Result<KillMatrix> EditRunner::run_mutants(const MutantPlan& plan, Controls controls) {
  KillMatrix matrix;
  std::map<MutantId, std::vector<GroupId>> groups_by_mutant;
  for (const auto& [group, mutants] : plan) {
    for (const MutantId mutant : mutants) {
      if (!emptied_.contains(group)) {
        groups_by_mutant[mutant].push_back(group);
      } else if (effort_ == Effort::confirm) {
        matrix[group][mutant] = {.outcome = MutantOutcome::runner_error, .error = "its title changes from run to run"};
      }
    }
  }
  for (const auto& [mutant, groups] : groups_by_mutant) {
    const bool skips_control = controls == Controls::whole_plan;
    const Results results = TRY(effort_ == Effort::confirm ? run_until_sure(mutant, groups)
                                : skips_control            ? run_without_control(mutant, groups)
                                                           : run_once(mutant, groups, 1));
    for (const auto& [group, result] : results) matrix[group][mutant] = result;
    if (mutants_leave_files_) TRY(passes_control(options_for(planned_, kTimeoutFactorToConfirm)));
  }
  return matrix;
}

// A test whose title holds the time, for example, cannot be found in another run.
Result<> EditRunner::drop_tests_whose_ids_change() {
  const TestReport again = TRY(session_.rerun({}));
  if (again.tests.size() != report_.tests.size()) return {};
  const auto outcomes = outcomes_by_id(again);
  for (GroupId group = 0; group < groups_.size(); ++group) {
    const auto is_gone = [&](const TestResult* test) { return !outcomes.contains(test->id); };
    if (std::erase_if(groups_[group], is_gone) > 0 && groups_[group].empty()) emptied_.insert(group);
  }
  return {};
}

// Reruns the groups that have no result yet. A timeout or a failed build counts only under the longer time limit.
Result<EditRunner::Results> EditRunner::run_until_sure(MutantId mutant, std::vector<GroupId> groups) {
  Results results;
  for (int timeout_factor = 1; !groups.empty();) {
    const std::size_t known = results.size();
    for (const auto& [group, result] : TRY(run_once(mutant, groups, timeout_factor))) {
      const bool needs_confirming =
          result.outcome == MutantOutcome::timed_out || result.outcome == MutantOutcome::build_failed;
      if (!needs_confirming || timeout_factor > 1) results[group] = result;
    }
    std::erase_if(groups, [&](GroupId group) { return results.contains(group); });
    if (results.size() > known) continue;
    if (std::exchange(timeout_factor, kTimeoutFactorToConfirm) == 1) continue;
    for (const GroupId group : std::exchange(groups, {}))
      results[group] = {.outcome = MutantOutcome::runner_error, .error = "the run ends before it reaches this test"};
  }
  return results;
}

// A run that hangs or does not load gives no kill, so it stands only if the selection is not its cause.
Result<EditRunner::Results> EditRunner::run_without_control(MutantId mutant, const std::vector<GroupId>& groups) {
  const TestGroup tests = tests_of(groups);
  Results results = TRY(run_with(mutant, groups, options_for(tests, 1)));
  const auto has_ended = [](const auto& result) {
    return result.second.outcome == MutantOutcome::killed || result.second.outcome == MutantOutcome::survived;
  };
  if (std::ranges::all_of(results, has_ended) || TRY(passes_unmutated(options_for(tests, kTimeoutFactorToConfirm))))
    return results;
  return run_once(mutant, groups, 1);
}

Result<EditRunner::Results> EditRunner::run_once(MutantId mutant, const std::vector<GroupId>& groups,
                                                 int timeout_factor) {
  if (auto options = TRY(options_that_pass(groups, timeout_factor)))
    return run_with(mutant, groups, std::move(*options));
  Results results;
  for (const GroupId group : groups)
    results[group] = {.outcome = MutantOutcome::runner_error, .error = "the tests do not pass again without a mutant"};
  return results;
}

Result<EditRunner::Results> EditRunner::run_with(MutantId mutant, const std::vector<GroupId>& groups,
                                                 TestOptions options) {
  options.stops_at_first_failure = groups.size() == 1 && options.only.size() == groups_[groups.front()].size();
  const TestReport run = TRY(session_.rerun_warm(mutator_(mutant), options));
  has_run_mutant_ = true;
  Results results;
  const auto outcomes = outcomes_by_id(run);
  const bool has_new_error = !run.ran_no_test && std::ranges::any_of(run.errors, [&](const RunError& error) {
    return std::ranges::count(report_.errors, error.file, &RunError::file) == 0;
  });
  for (const GroupId group : groups) {
    if (auto result = result_for(groups_[group], run, outcomes, has_new_error)) results[group] = std::move(*result);
  }
  return results;
}

// A test may need the tests before it, or a fresh process. So the selection widens until it passes without a mutant.
Result<std::optional<TestOptions>> EditRunner::options_that_pass(const std::vector<GroupId>& groups,
                                                                 int timeout_factor) {
  while (true) {
    // Each new selection costs a control run, which saves no time where most of a run is start-up.
    const bool selects_narrowly = session_.reruns_quickly() || 2 * time_of(planned_) > report_.exit.time;
    for (const TestGroup& tests : {selects_narrowly ? tests_of(groups) : planned_, planned_, TestGroup()}) {
      if (TRY(passes_unmutated(options_for(tests, kTimeoutFactorToConfirm)))) return options_for(tests, timeout_factor);
    }
    if (!session_.stays_warm()) return std::nullopt;
    TRY(session_.go_cold());
  }
}

Strings EditRunner::ids_to_pass(const TestOptions& options) const {
  Strings ids;
  for (const auto& test : options.only) ids.push_back(test.id);
  for (const TestResult* test : options.only.empty() ? planned_ : TestGroup()) ids.push_back(test->id);
  return ids;
}

Result<bool> EditRunner::passes_unmutated(const TestOptions& options) {
  const std::tuple key(session_.stays_warm(), options.only.empty(), ids_to_pass(options));
  if (controls_.contains(key)) return controls_.at(key);
  const bool passes = TRY(passes_control(options));
  return controls_[key] = passes;
}

// A failure after a mutant gets a second try in a fresh workspace.
Result<bool> EditRunner::passes_control(const TestOptions& options) {
  const TestReport control = TRY(session_.rerun_warm({}, options));
  const auto outcomes = outcomes_by_id(control);
  const auto passed = [&](const std::string& id) {
    return outcomes.contains(id) && outcomes.at(id) == Outcome::passed;
  };
  const Strings ids = ids_to_pass(options);
  if (ids.empty() ? control.exit.ok() : !control.exit.timed_out && std::ranges::all_of(ids, passed)) return true;
  if (!std::exchange(has_run_mutant_, false)) return false;
  TRY(session_.reset());
  const bool passes_afresh = TRY(passes_control(options));
  mutants_leave_files_ |= passes_afresh;
  return passes_afresh;
}

TestOptions EditRunner::options_for(const TestGroup& tests, int timeout_factor) const {
  TestOptions options{.only = selection_of(tests)};
  options.time_limit =
      timeout_factor * (kMinTime + kSlowdownOfTests * (options.only.empty() ? report_.exit.time : time_of(tests)));
  // A test that waits for a callback fails only after the runner's own timeout.
  *options.time_limit += std::min(report_.test_timeout, kMaxTestTimeout);
  return options;
}

// The groups' tests, in the report's order.
TestGroup EditRunner::tests_of(const std::vector<GroupId>& groups) const {
  std::set<const TestResult*> tests;
  for (const GroupId group : groups) tests.insert(groups_[group].begin(), groups_[group].end());
  return {tests.begin(), tests.end()};
}

}  // namespace regreen

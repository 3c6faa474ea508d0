#include "recipes/enzyme/schemata_runner.h"

#include <algorithm>

#include "base/printable.h"
#include "base/regex.h"

namespace regreen::enzyme {
namespace {

// Starting a Jest environment per mutant is slow, so an old case runs at most this many mutants one by one.
constexpr std::size_t kMaxMutantsOneByOne = 5;

// An exception, or Enzyme's error that it found no node, is not an assertion failure. A timeout waiting for `done` is.
bool failed_by_assertion(const CaseResult& test) {
  static const Regex assertion(R"(\A[^\n]*(\bexpect[.(]|AssertionError|\b[Ee]xpected\b|)"
                               R"(Exceeded timeout of|Async callback was not invoked))");
  return test.outcome == Outcome::failed && assertion.search(printable(test.message));
}

// Jest keeps each round's results and errors to the end of a request, and slows down as they grow.
std::vector<MutantPlan> batches_of(const MutantPlan& plan) {
  constexpr std::size_t kMaxRoundsInRequest = 300;
  std::vector<MutantPlan> batches;
  std::size_t rounds = kMaxRoundsInRequest;
  for (const auto& entry : plan) {
    if (rounds >= kMaxRoundsInRequest) {
      batches.emplace_back();
      rounds = 0;
    }
    batches.back().insert(entry);
    rounds += entry.second.size() + 1;
  }
  return batches;
}

bool all_pass(const std::vector<CaseResult>& tests) {
  return !tests.empty() &&
         std::ranges::all_of(tests, [](const CaseResult& test) { return test.outcome == Outcome::passed; });
}

}  // namespace

Result<KillMatrix> SchemataRunner::run(const MutantPlan& plan) {
  KillMatrix matrix;
  bool crashed_together = false;
  for (const auto& batch : batches_of(plan)) crashed_together |= TRY(run_together(batch, false, matrix));
  for (const auto& [index, mutants] : plan) {
    // If the case failed its control run, other cases may have leaked state into it, or it may depend on earlier cases.
    // Retry it alone, and then with the earlier cases.
    bool crashed = false;
    if (!matrix.contains(index) && (plan.size() > 1 || crashed_together))
      crashed = TRY(run_together({{index, mutants}}, false, matrix));
    if (!matrix.contains(index) && index > 0 && !crashed) crashed = TRY(run_together({{index, mutants}}, true, matrix));
    if (matrix.contains(index)) continue;
    // After a crash, try every mutant, since any of them may be the cause.
    const std::size_t count =
        crashed || side_ == Side::new_tests ? mutants.size() : std::min(mutants.size(), kMaxMutantsOneByOne);
    if (count < mutants.size()) partly_tried_.insert(static_cast<int>(index));
    matrix[index] = TRY(run_one_by_one(static_cast<int>(index), std::span(mutants).first(count)));
  }
  return matrix;
}

// Runs the plan in one request, and adds to `matrix` each case that then passes a control run. Returns whether Jest
// crashed or timed out.
Result<bool> SchemataRunner::run_together(const MutantPlan& plan, bool with_earlier_cases, KillMatrix& matrix) {
  if (plan.empty() || !runner_.can_share_a_run(version_.file)) return false;
  std::vector<RunRequest> rounds;
  for (const auto& [group, mutants] : plan) {
    const auto index = static_cast<int>(group);
    for (const MutantId mutant : mutants) rounds.push_back({with_earlier_cases ? 0 : index, index, mutants_[mutant]});
    rounds.push_back({with_earlier_cases ? 0 : index, index});
  }
  const RunResult run = TRY(runner_.run(version_, rounds));

  for (int round = 0; const auto& [group, mutants] : plan) {
    const auto index = static_cast<int>(group);
    Row row;
    for (const MutantId mutant : mutants) record(run, round++, index, mutant, row);
    if (all_pass(run.tests_of(round++, index))) matrix[group] = std::move(row);
  }
  return run.crashed;
}

// For a case that cannot run twice in one environment.
Result<SchemataRunner::Row> SchemataRunner::run_one_by_one(int index, std::span<const MutantId> mutants) {
  Row row;
  for (const MutantId mutant : mutants) {
    const RunResult run = TRY(runner_.run(version_, {{0, index, mutants_[mutant]}}));
    // A mutant may throw while the file loads. Jest is to blame only if the file does not load without the mutant
    // either.
    if (run.crashed || (!run.error.empty() && !TRY(runner_.run(version_, {{0, index}})).error.empty())) {
      row[mutant] = {.outcome = MutantOutcome::runner_error,
                     .error = runner_.schemata().diff_of(mutants_[mutant]) + "\n" + excerpt(run.error, 1000)};
      break;
    }
    record(run, 0, index, mutant, row);
  }
  return row;
}

void SchemataRunner::record(const RunResult& run, int round, int index, MutantId mutant, Row& row) {
  const std::vector<CaseResult> tests = run.tests_of(round, index);
  const bool has_fired = round < std::ssize(run.fired) && run.fired[round] > 0;
  if (const auto value = run.mutated_values.find(round); value != run.mutated_values.end())
    effects_[mutant].value = value->second;
  effects_[mutant].fails_assertion = has_fired && std::ranges::any_of(tests, failed_by_assertion);
  // The whole file would be red, with no single test to name as the killer.
  if (has_fired && run.undeclared_rounds.contains(round)) {
    row[mutant].outcome = side_ == Side::old_tests ? MutantOutcome::killed : MutantOutcome::build_failed;
    return;
  }
  if (tests.empty()) return;
  MutantResult& result = row[mutant];
  for (std::size_t test = 0; has_fired && test < tests.size(); ++test) {
    if (tests[test].outcome == Outcome::failed) result.killers.insert(test);
  }
  if (!result.killers.empty()) result.outcome = MutantOutcome::killed;
}

}  // namespace regreen::enzyme

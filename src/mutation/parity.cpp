#include "mutation/parity.h"

#include <algorithm>

namespace regreen {
namespace {

using Row = KillMatrix::mapped_type;

std::string error_in(const Row& row) {
  for (const auto& [mutant, result] : row) {
    if (result.outcome == MutantOutcome::runner_error) return result.error.empty() ? "no result" : result.error;
  }
  return "";
}

// A run that hangs or does not load is red too, so the mutant does not count as a survivor.
bool lets_through(const Row& row, MutantId mutant, const MutantResult& old) {
  const auto found = row.find(mutant);
  if (found == row.end()) return error_in(row).empty();
  const MutantResult& result = found->second;
  if (result.outcome == MutantOutcome::killed) return !std::ranges::includes(result.killers, old.killers);
  return result.outcome == MutantOutcome::survived;
}

}  // namespace

Result<std::vector<ParityResult>> Parity::compare(MutantRunner& old_tests, MutantRunner& new_tests,
                                                  const std::vector<Successors>& pairs) {
  std::vector<const Successors*> unknown;
  for (const auto& pair : pairs) {
    if (pair.version.empty() || !by_version_.contains({pair.old_group, pair.version})) unknown.push_back(&pair);
  }
  TRY(learn_old_kills(old_tests, unknown));

  MutantPlan plan;
  for (const Successors* pair : unknown) {
    if (auto killed = old_result(*pair).killed; !killed.empty()) plan[pair->new_group] = std::move(killed);
  }
  KillMatrix now = TRY(new_tests.run(plan));
  const auto result_of = [&](const Successors& pair) {
    ParityResult result = old_result(pair);
    const Row& row = now[pair.new_group];
    std::ranges::copy_if(result.killed, std::back_inserter(result.survivors),
                         [&](MutantId mutant) { return lets_through(row, mutant, old_[pair.old_group][mutant]); });
    if (result.error.empty()) result.error = error_in(row);
    return result;
  };

  MutantPlan survivors;
  for (const Successors* pair : unknown) {
    if (auto found = result_of(*pair).survivors; !found.empty()) survivors[pair->old_group] = std::move(found);
  }
  TRY(forget_unrepeatable_kills(old_tests, survivors));
  for (const Successors* pair : unknown) by_version_[{pair->old_group, pair->version}] = result_of(*pair);

  std::vector<ParityResult> results;
  results.reserve(pairs.size());
  for (const auto& pair : pairs) results.push_back(by_version_.at({pair.old_group, pair.version}));
  return results;
}

Result<> Parity::learn_old_kills(MutantRunner& old_tests, const std::vector<const Successors*>& pairs) {
  MutantPlan plan;
  for (const Successors* pair : pairs) {
    for (const MutantId mutant : pair->mutants) {
      if (!tried_.contains({pair->old_group, mutant})) plan[pair->old_group].push_back(mutant);
    }
  }
  // A false kill only asks more of the new tests, and is withdrawn if the mutant survives those.
  for (auto& [group, row] : TRY(old_tests.screen(plan))) old_[group].merge(row);
  for (const auto& [group, mutants] : plan) {
    for (const MutantId mutant : mutants) tried_.emplace(group, mutant);
  }
  return {};
}

ParityResult Parity::old_result(const Successors& pair) {
  const Row& row = old_[pair.old_group];
  ParityResult result{.tried = pair.mutants.size(), .error = error_in(row)};
  std::ranges::copy_if(pair.mutants, std::back_inserter(result.killed), [&](MutantId mutant) {
    return row.contains(mutant) && row.at(mutant).outcome == MutantOutcome::killed;
  });
  return result;
}

// An old test may have failed by chance, without a test that it needs, or on state left by another mutant. A kill is
// withdrawn only if the mutant survives a second run.
Result<> Parity::forget_unrepeatable_kills(MutantRunner& old_tests, const MutantPlan& survivors) {
  for (const auto& [group, row] : TRY(old_tests.run(survivors))) {
    for (const auto& [mutant, result] : row) {
      if (result.outcome == MutantOutcome::survived) old_[group][mutant] = result;
    }
  }
  return {};
}

}  // namespace regreen

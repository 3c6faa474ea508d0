#include <ranges>

#include "mutation/parity.h"
#include "recipes/enzyme/migration.h"
#include "recipes/enzyme/mutant_selection.h"
#include "recipes/enzyme/schemata_runner.h"

namespace regreen::enzyme {
namespace {

constexpr std::size_t kMaxSurvivorsShown = 3;

// What a task keeps from attempt to attempt.
struct MutantHistory {
  std::vector<SwitchMutant> mutants;
  std::map<int, std::vector<MutantId>> by_case;
  Parity parity;
};

const std::vector<MutantId>& mutants_for(const Case& test, Migration& migration, MutantHistory& history) {
  const auto [entry, is_new] = history.by_case.try_emplace(test.index);
  if (!is_new) return entry->second;
  for (auto& mutant : select_mutants(test, *migration.before, migration.recording, migration.runner.schemata())) {
    entry->second.push_back(history.mutants.size());
    history.mutants.push_back(std::move(mutant));
  }
  return entry->second;
}

Result<std::vector<ParityResult>> compare_cases(const std::vector<CasePair>& cases, Migration& migration,
                                                CheckContext& context) {
  auto& history = context.task.memo.get<MutantHistory>();
  const TestFile& after = *TRY(migration.after(context));
  std::string other_files;
  for (const auto& [path, file] : context.change) other_files += path != migration.path ? file.after.value_or("") : "";
  std::vector<Successors> pairs;
  pairs.reserve(cases.size());
  for (const auto& [old, now] : cases) {
    pairs.push_back({static_cast<GroupId>(old->index), static_cast<GroupId>(now->index),
                     mutants_for(*old, migration, history),
                     fmt::format("{} {}", stable_hash(other_files), after.fingerprint(*now))});
  }
  const FileOverlay& base = context.task.base();
  SchemataRunner old_tests(migration.runner, {*migration.before, base}, history.mutants,
                           SchemataRunner::Side::old_tests);
  SchemataRunner new_tests(migration.runner, {after, base, context.change}, history.mutants,
                           SchemataRunner::Side::new_tests);
  return history.parity.compare(old_tests, new_tests, pairs);
}

}  // namespace

// Each rewritten case kills the mutants that it killed with Enzyme.
Result<CheckResult> check_parity(Migration& migration, CheckContext& context) {
  TRY(context.task.show_progress("running the old and the new tests on mutants"));
  const std::vector<CasePair>& cases = context.memo.get<ComparableCases>().pairs;
  const std::vector<ParityResult> results = TRY(compare_cases(cases, migration, context));
  const std::vector<SwitchMutant>& mutants = context.task.memo.get<MutantHistory>().mutants;
  std::size_t tried = 0, killed = 0;
  Findings findings;
  Strings unproven;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const ParityResult& result = results[i];
    const std::string title = cases[i].before->own_title();
    const int line = cases[i].after->node().line();
    tried += result.tried;
    killed += result.killed.size();
    Strings diffs;
    for (const MutantId id : result.survivors | std::views::take(kMaxSurvivorsShown))
      diffs.push_back(migration.runner.schemata().diff_of(mutants[id]));
    if (!diffs.empty()) {
      findings.push_back(
          {"parity",
           fmt::format("'{}' no longer kills {} that it killed with Enzyme. Assert what the old test asserted.", title,
                       count_of(result.survivors.size(), "mutant")),
           migration.path, line, join(diffs, "\n")});
    }
    // Report a crash as an objection, not for review, so that the rules leave only this case on Enzyme.
    if (!result.error.empty()) {
      findings.push_back(
          {"parity", fmt::format("'{}' cannot be compared with its old form, since Jest crashed or timed out.", title),
           migration.path, line, result.error});
    }
    if (!result.killed.empty() || !result.error.empty()) continue;
    unproven.push_back(title);
    append(findings, check_assertion_count(migration, cases[i], *TRY(migration.after(context))));
  }
  TRY(migration.files.check());
  CheckResult result = failed_if(findings);
  result.figures = {{"faults_planted", tried}, {"faults_caught", killed}, {"cases_unproven", unproven.size()}};
  if (killed > 0)
    result.evidence = {fmt::format("the old tests kill {} of {}, and each test's successor kills the same", killed,
                                   count_of(tried, "mutant"))};
  add_caveat(result.caveats, "unproven, since the old form killed no mutant", unproven);
  return result;
}

}  // namespace regreen::enzyme

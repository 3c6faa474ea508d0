#include <algorithm>
#include <ranges>

#include "mutation/parity.h"
#include "recipes/enzyme/migration.h"
#include "recipes/enzyme/mutant_selection.h"
#include "recipes/enzyme/schemata_runner.h"

namespace regreen::enzyme {
namespace {

constexpr std::size_t kMaxSurvivorsShown = 5;

// What a task keeps from attempt to attempt.
struct MutantHistory {
  std::vector<SwitchMutant> mutants;
  std::map<std::pair<int, SwitchMutant>, MutantId> ids;  // by old case, since each case passes its own values
  std::map<MutantId, MutantEffect> effects;              // on the old cases
  std::set<int> partly_tried;                            // old cases
  Parity parity;

  std::vector<MutantId> ids_of(const Case& test, const std::vector<SwitchMutant>& selected) {
    std::vector<MutantId> found;
    for (const auto& mutant : selected) {
      const auto [entry, is_new] = ids.try_emplace({test.index, mutant}, mutants.size());
      if (is_new) mutants.push_back(mutant);
      found.push_back(entry->second);
    }
    return found;
  }
};

Result<std::vector<ParityResult>> compare_cases(const std::vector<CasePair>& cases, Migration& migration,
                                                CheckContext& context) {
  auto& history = context.task.memo.get<MutantHistory>();
  const TestFile& after = *TRY(migration.after(context));
  std::string other_files;
  for (const auto& [path, file] : context.change) other_files += path != migration.path ? file.after.value_or("") : "";
  // The selectors in a helper count as a case's own.
  const TestFile& with_helpers = migration.inlined ? *migration.inlined : *migration.before;
  MutantSelection selection(with_helpers, migration.recording, migration.runner.schemata());
  std::vector<Successors> pairs;
  pairs.reserve(cases.size());
  for (const auto& [old, now] : cases) {
    pairs.push_back({static_cast<GroupId>(old->index), static_cast<GroupId>(now->index),
                     history.ids_of(*old, selection.for_rewrite(with_helpers.cases()[old->index], after, *now)),
                     fmt::format("{} {}", stable_hash(other_files), after.fingerprint(*now))});
  }
  const FileOverlay& base = context.task.base();
  SchemataRunner old_tests(migration.runner, {*migration.before, base}, history.mutants,
                           SchemataRunner::Side::old_tests);
  SchemataRunner new_tests(migration.runner, {after, base, context.change}, history.mutants,
                           SchemataRunner::Side::new_tests);
  auto results = history.parity.compare(old_tests, new_tests, pairs);
  for (const auto& [mutant, effect] : old_tests.effects()) history.effects[mutant] = effect;
  history.partly_tried.insert(old_tests.partly_tried().begin(), old_tests.partly_tried().end());
  return results;
}

}  // namespace

// Each rewritten case kills the mutants that it killed with Enzyme.
Result<CheckResult> check_parity(Migration& migration, CheckContext& context) {
  TRY(context.task.show_progress("running the old and the new tests on mutants"));
  const std::vector<CasePair>& cases = context.memo.get<ComparableCases>().pairs;
  const std::vector<ParityResult> results = TRY(compare_cases(cases, migration, context));
  auto& history = context.task.memo.get<MutantHistory>();
  std::size_t tried = 0, killed = 0;
  Findings findings;
  Strings unproven, partly_tried;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const ParityResult& result = results[i];
    const std::string title = cases[i].before->own_title();
    const int line = cases[i].after->node().line();
    tried += result.tried;
    killed += result.killed.size();
    Strings diffs;
    for (const MutantId id : result.survivors | std::views::take(kMaxSurvivorsShown))
      diffs.push_back(migration.runner.schemata().diff_of(history.mutants[id], history.effects[id].value));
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
    if (!result.error.empty()) continue;
    if (result.killed.empty()) unproven.push_back(title);
    if (history.partly_tried.contains(cases[i].before->index)) {
      partly_tried.push_back(title);
      // A snapshot pins far more than a few mutants can show.
      if (diffs.empty() && contains(cases[i].before->body().text(), "Snapshot(")) {
        findings.push_back(
            {"parity",
             fmt::format(
                 "'{}' cannot be compared with its old form, since it takes a snapshot and fails when it runs twice.",
                 title),
             migration.path, line});
      }
    }
    // Kills by finding no node show that the selectors are kept, and nothing about the assertions.
    if (std::ranges::none_of(result.killed, [&](MutantId id) { return history.effects[id].fails_assertion; }))
      append(findings, check_assertion_count(migration, cases[i], *TRY(migration.after(context))));
  }
  TRY(migration.files.check());
  CheckResult result = failed_if(findings);
  result.figures = {{"faults_planted", tried}, {"faults_caught", killed}, {"cases_unproven", unproven.size()}};
  if (killed > 0)
    result.evidence = {fmt::format("the old tests kill {} of {}, and each test's successor kills the same", killed,
                                   count_of(tried, "mutant"))};
  add_caveat(result.caveats, "unproven, since the old form killed no mutant", unproven);
  add_caveat(result.caveats, "compared on only a few mutants, since a second run in one environment fails",
             partly_tried);
  return result;
}

}  // namespace regreen::enzyme

// Mutants of the changed lines that no test kills.

#include <algorithm>
#include <numeric>

#include "base/clock.h"
#include "judge/change_coverage.h"
#include "judge/outcomes.h"
#include "mutation/selection.h"

namespace regreen {
namespace {

// The numbers are fixed, so that the result can be repeated. Only slow tests run into the limit on time.
constexpr std::size_t kWarmMutants = 12;
constexpr std::size_t kColdMutants = 3;
constexpr std::size_t kMaxSurvivors = 3;
constexpr Seconds kMinTimeForMutants{30};
constexpr int kRunsForMutants = 2;

// A mutated string is most often a message, which few tests should pin.
Mutants telling_mutants_of(const CheckContext& context, const Repair& repair, const ChangeCoverage& coverage) {
  ChangeSet code;
  for (const auto& file : repair.files) code.insert(*context.change.find(file.path()));
  Mutants mutants = mutants_in_diff(code);
  std::erase_if(mutants, [&](const Mutant& mutant) {
    const bool is_string =
        mutant.kind == MutantKind::literal && mutant.original.find_first_of("\"'`") != std::string::npos;
    return is_string || (coverage.measured && !reaches(coverage.all_lines, mutant));
  });
  return mutants;
}

constexpr std::size_t kLongestQuote = 70;

std::string in_brief(std::string_view code) { return "`" + clipped(code, kLongestQuote) + "`"; }

Finding finding_for_survivor(const Mutant& mutant, const std::string& text) {
  const Span lines = whole_lines(text, mutant.edit.span);
  const std::string_view line = std::string_view(text).substr(lines.begin, lines.size());
  const bool drops = mutant.kind == MutantKind::dropped_call ||
                     (mutant.kind == MutantKind::dropped_raise && !contains(mutant.edit.text, "("));
  const bool is_part =
      (mutant.kind == MutantKind::operation || mutant.kind == MutantKind::literal) && trim(line).size() < kLongestQuote;
  const Edit within{{mutant.edit.span.begin - lines.begin, mutant.edit.span.end - lines.begin}, mutant.edit.text};
  const std::string edit = drops     ? in_brief(mutant.original) + " is left out"
                           : is_part ? in_brief(line) + " becomes " + in_brief(apply_edits(line, {within}))
                                     : in_brief(mutant.original) + " becomes " + in_brief(mutant.edit.text);
  return {"mutants",
          fmt::format("no test fails if {}{}", edit, mutant.function.empty() ? "" : " in " + mutant.function + "()"),
          mutant.path, mutant.line};
}

Result<CheckResult> check_mutants(CheckContext& context) {
  const Repair& repair = *TRY(Repair::of(context));
  const ChangeCoverage& coverage = *TRY(ChangeCoverage::of(context));
  const Mutants mutants = telling_mutants_of(context, repair, coverage);
  if (mutants.empty() || (repair.report.runners.empty() ? !repair.report.green() : coverage.tests.empty()))
    return passed();
  TRY(context.task.show_progress("running the tests on mutants of the change"));

  std::vector<MutantId> ids(mutants.size());
  std::iota(ids.begin(), ids.end(), 0);
  const auto text_of = [&](MutantId id) -> const std::string& { return *context.change.at(mutants[id].path).after; };
  const auto mutate = [&](MutantId id) {
    return FileOverlay{{mutants[id].path, apply_edits(text_of(id), {mutants[id].edit})}};
  };
  // Code that runs only as files load bears on every test.
  TestGroup all_tests;
  for (const auto& test : repair.report.tests) {
    if (test.outcome == Outcome::passed) all_tests.push_back(&test);
  }
  EditRunner runner(repair.session, repair.report, {coverage.tests, all_tests}, mutate, EditRunner::Effort::one_run);

  const Seconds budget = std::max(kMinTimeForMutants, kRunsForMutants * repair.report.exit.time);
  const Stopwatch watch;
  std::size_t tried = 0, killed = 0, unknown = 0;
  Findings survivors;
  const std::size_t limit = repair.session.reruns_quickly() ? kWarmMutants : kColdMutants;
  MutantPlan ranked = select_mutants(mutants, ids, {{}}, {}, {limit, limit});
  for (const MutantId id : ranked[0]) {
    const Mutant& mutant = mutants[id];
    if (survivors.size() == kMaxSurvivors || watch.elapsed() > budget) break;
    if (std::ranges::any_of(
            survivors, [&](const Finding& found) { return found.path == mutant.path && found.line == mutant.line; }))
      continue;
    const GroupId group = coverage.measured && reaches(coverage.measured->outside_tests, mutant) ? 1 : 0;
    auto row = TRY(runner.run({{group, {id}}}))[group];
    ++tried;
    const MutantOutcome outcome = row.contains(id) ? row[id].outcome : MutantOutcome::runner_error;
    if (outcome == MutantOutcome::survived) survivors.push_back(finding_for_survivor(mutant, text_of(id)));
    if (outcome == MutantOutcome::killed || outcome == MutantOutcome::timed_out) ++killed;
    if (outcome == MutantOutcome::runner_error) ++unknown;
  }

  CheckResult result = warning_if(survivors);
  if (killed > 0) result.evidence = {fmt::format("the tests kill {} of the change", count_of(killed, "mutant"))};
  if (const std::size_t untried = mutants.size() - tried + unknown; untried > 0)
    result.caveats = {fmt::format("left untried: {} of the change's {}", untried, count_of(mutants.size(), "mutant"))};
  return result;
}

}  // namespace

Check mutants_check() {
  return {.id = "mutants",
          .stage = Stage::experiments,
          .order = 30,
          .run = check_mutants,
          .group = CheckGroup::behaviour_edits};
}

}  // namespace regreen

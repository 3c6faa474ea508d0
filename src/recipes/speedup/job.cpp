#include "recipes/speedup/job.h"

#include <algorithm>

#include "propose/prompt.h"
#include "propose/saved_text.h"
#include "recipes/speedup/gain.h"
#include "recipes/speedup/rules/rules.h"
#include "recipes/speedup/structure.h"

namespace regreen::speedup {
namespace {

Tally tally_of(const Trace& trace) {
  return {trace.count(Outcome::passed), trace.count(Outcome::failed), trace.count(Outcome::skipped)};
}

// Keeps only a few findings for each check and cause, since many failing examples usually share one cause.
Findings findings_in(const Violations& violations) {
  constexpr int kMaxAlike = 3;
  std::map<std::pair<std::string, const Step*>, int> seen;
  Findings findings;
  for (const auto& violation : violations) {
    if (++seen[{violation.finding.check, violation.cause}] <= kMaxAlike) findings.push_back(violation.finding);
  }
  return findings;
}

}  // namespace

SpeedupJob::SpeedupJob(RunState& state, TaskContext& task)
    : task_(task),
      path_(task.task().files.front()),
      options_(state.options),
      project_(task.project()),
      rspec_(state.server_in(task.workspace())) {}

Result<Verdict> SpeedupJob::prepare() {
  saved_ = TRY(task_.pin(path_)).value_or("");
  TRY(task_.show_progress("profiling"));
  const auto spec_files = std::make_shared<const SpecFiles>(project_, path_, decoded(saved_));
  original_ = TRY(SpecComparer::observe_original(rspec_, spec_files, {}));
  profile_ = profile_of(original_);
  TRY(spec_files->check_reads());
  const Trace& trace = original_.trace;
  Verdict verdict{.remaining = repetitions_in(profile_, profile_.total),
                  .tests = tally_of(trace),
                  .figures = {{"creates_before", trace.creates}, {"sql_before", trace.sql}},
                  .report = figures_text(profile_)};
  verdict.evidence.push_back(
      fmt::format("{} and {} SQL statements in {:.2f} s{}", count_of(trace.creates, "create"), trace.sql, trace.seconds,
                  verdict.complete() ? ", of which too little is repeated and safe to share" : ""));
  if (verdict.complete() && !task_.task().given) return verdict;

  TRY(check_can_share());
  TRY(task_.show_progress("running it backwards"));
  comparer_ = TRY(SpecComparer::open(rspec_, project_, original_));
  return verdict;
}

Result<> SpeedupJob::check_can_share() const {
  const Trace& trace = original_.trace;
  if (!trace.has_test_prof && !trace.has_let_it_be) {
    return fail(ErrorKind::environment,
                "the test-prof gem, which provides let_it_be, is missing. Add it to the Gemfile's test group: "
                "bundle add test-prof --group test");
  }
  if (trace.sql == 0 || std::ranges::any_of(trace.examples, &Example::is_isolated)) return {};
  return fail(ErrorKind::environment, "{}",
              trace.has_cleaner
                  ? "DatabaseCleaner empties the tables by truncation or deletion, which would remove "
                    "shared records after the first example. Use DatabaseCleaner.strategy = :transaction "
                    "for this spec."
                  : "the examples do not run in transactions, so each would see what the last did to "
                    "shared records. Set config.use_transactional_fixtures = true in place of truncation.");
}

Checks SpeedupJob::checks() {
  const auto on_change = [this](auto check) {
    return [=, this](CheckContext& context) { return (this->*check)(context.change); };
  };
  return checks_for(
      {CheckGroup::test_edits},
      {{.id = "same-examples", .stage = Stage::structure, .order = -1, .run = on_change(&SpeedupJob::check_setup_only)},
       {.id = "observed", .stage = Stage::tests, .run = on_change(&SpeedupJob::check_observations)},
       {.id = "gain", .stage = Stage::experiments, .run = on_change(&SpeedupJob::check_gain)},
       {.id = "setup", .stage = Stage::experiments, .order = 1, .run = on_change(&SpeedupJob::check_repetition)}});
}

CheckResult SpeedupJob::check_setup_only(const ChangeSet& change) const {
  if (!change.contains(path_)) return failed_if({{"scope", "Only the spec may change.", path_}});
  const Spec after(path_, decoded(change.at(path_).after.value_or("")));
  return failed_if(check_only_setup_moved(original_.spec_files->target(), after));
}

Result<const ComparisonResult*> SpeedupJob::examine(const ChangeSet& change) {
  return comparer_->examine(decoded(change.at(path_).after.value_or("")));
}

Result<CheckResult> SpeedupJob::check_observations(const ChangeSet& change) {
  TRY(task_.show_progress("comparing what each example observes"));
  const ComparisonResult& comparison = *TRY(examine(change));
  CheckResult result = failed_if(findings_in(comparison.violations));
  if (comparison.runs.empty() || !comparison.runs.front()->trace.error.empty()) {
    result.outcome = CheckOutcome::failed;
    return result;
  }
  const SpecRun& changed = *comparison.runs.front();
  result.tests = tally_of(changed.trace);
  result.report = figures_text(profile_of(changed));
  if (changed.trace.sql > 0) {
    result.evidence = {"each example makes the same expectations, and sees the same records, rows and values",
                       "none carries state to the next, and no row is left behind"};
  } else {
    result.evidence = {"each example makes the same expectations, and sees the same values"};
    result.caveats.emplace_back("it makes no query through ActiveRecord, so no rows could be compared");
  }
  if (!rspec_.forks())
    result.caveats.emplace_back(
        "the application fails after a fork, as with a :memory: database, so it was booted for each run");
  return result;
}

Result<CheckResult> SpeedupJob::check_gain(const ChangeSet& change) {
  TRY(task_.show_progress("timing both versions in random orders"));
  CheckResult result = TRY(measure_gain(rspec_, project_, original_, *TRY(examine(change))->runs.front()));
  is_checked_for_flakiness_ |= result.outcome == CheckOutcome::passed;
  return result;
}

Result<CheckResult> SpeedupJob::check_repetition(const ChangeSet& change) {
  return unfinished_if(repetitions_in(profile_of(*TRY(examine(change))->runs.front()), profile_.total));
}

std::unique_ptr<Proposer> SpeedupJob::rules() { return make_rules(*comparer_, saved_, task_.emit()); }

PromptSpec SpeedupJob::prompt_spec() {
  return {
      .draft = Draft(project_, {{path_, saved_}}, {.targets = {path_}}),
      .instructions = instructions_for("speedup", options_, {{"initial_output", figures_text(profile_)}}),
      .first_message = [this](const Draft& draft, const Findings& findings,
                              std::size_t byte_budget) { return first_message(draft, findings, byte_budget); },
      .text_protocol = "speedup/prompt/text.md",
  };
}

Result<std::string> SpeedupJob::first_message(const Draft& draft, const Findings& findings, std::size_t byte_budget) {
  if (!std::exchange(is_checked_for_flakiness_, true)) TRY(check_not_flaky(rspec_, project_, original_));
  const std::string name = project_.shown(path_);
  std::string text = file_section(name, TRY(draft.read(name)), byte_budget * 3 / 4);
  Strings others;
  for (const auto& expense : profile_.expenses) {
    if (expense.path == path_ || has(others, expense.path)) continue;
    others.push_back(expense.path);
    if (const auto other = draft.peek(project_.shown(expense.path)))
      text += file_section(project_.shown(expense.path) + " (may not be edited)", *other, byte_budget / 16);
  }
  if (!original_.trace.has_let_it_be)
    text +=
        "let_it_be is not loaded unless the spec has, after its other requires: require "
        "\"test_prof/recipes/rspec/let_it_be\"\n\n";
  return text + "## Set-up that is still repeated\n" + findings_section(findings, project_, byte_budget / 8);
}

}  // namespace regreen::speedup

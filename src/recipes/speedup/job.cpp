#include "recipes/speedup/job.h"

#include <algorithm>

#include "propose/prompt.h"
#include "propose/saved_text.h"
#include "recipes/speedup/gain.h"
#include "recipes/speedup/last_runs.h"
#include "recipes/speedup/rules/rules.h"
#include "recipes/speedup/structure.h"

namespace regreen::speedup {
namespace {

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

// Tracing slows a run down, so its times are scaled to those of a plain run.
void scale_times(Trace& trace, double seconds) {
  const double factor = trace.seconds > 0 ? seconds / trace.seconds : 1;
  trace.seconds = seconds;
  for (auto& factory : trace.factories) factory.seconds *= factor;
  for (auto& step : trace.shared) step.seconds *= factor;
  for (auto& example : trace.examples) {
    for (auto& step : example.steps) step.seconds *= factor;
  }
}

std::string text_in(const ChangeSet& change, const std::string& path) {
  return decoded(change.at(path).after.value_or(""));
}

}  // namespace

SpeedupJob::SpeedupJob(RunState& state, TaskContext& task)
    : task_(task),
      path_(task.task().files.front()),
      state_(state),
      project_(task.project()),
      rspec_(state.server_in(task.workspace())) {}

Result<Verdict> SpeedupJob::prepare() {
  saved_ = TRY(task_.pin(path_)).value_or("");
  const auto spec_files = std::make_shared<const SpecFiles>(project_, path_, decoded(saved_));
  const bool is_given = task_.task().given.has_value();
  profile_ = TRY(first_profile(spec_files));
  if (Verdict verdict = verdict_on_original(); verdict.complete() && !is_given) return verdict;

  TRY(trace_original(spec_files));
  Verdict verdict = verdict_on_original();
  if (verdict.complete() && !is_given) return verdict;
  TRY(check_can_share());
  TRY(task_.show_progress("running it backwards"));
  comparer_ = TRY(SpecComparer::open(rspec_, project_, original_));
  rubocop_.emplace(task_.workspace(), path_, decoded(saved_));
  return verdict;
}

Result<Profile> SpeedupJob::first_profile(const std::shared_ptr<const SpecFiles>& spec_files) {
  if (const auto ranked = state_.profiles.find(path_); ranked != state_.profiles.end()) return ranked->second;
  TRY(task_.show_progress("profiling"));
  Profile profile = profile_of(TRY(SpecComparer::observe_original(rspec_, spec_files, {})));
  TRY(spec_files->check_reads());
  return profile;
}

Result<> SpeedupJob::trace_original(const std::shared_ptr<const SpecFiles>& spec_files) {
  TRY(task_.show_progress("tracing what its set-up reads and writes"));
  constexpr Seconds kMinLimit{120};
  constexpr int kSlowdownAllowed = 40;
  const Seconds limit = std::max(state_.options.timeout.value_or(kMinLimit),
                                 kMinLimit + kSlowdownAllowed * Seconds(profile_.total.seconds));
  original_ = TRY(SpecComparer::observe_original(rspec_, spec_files, {.watch = "state", .limit = limit}));
  scale_times(original_.trace, profile_.total.seconds);
  profile_ = profile_of(original_);
  return spec_files->check_reads();
}

Verdict SpeedupJob::verdict_on_original() const {
  const Cost& total = profile_.total;
  const bool is_passed_over = state_.passed_over.contains(path_);
  Verdict verdict{.remaining = is_passed_over ? Findings() : repetitions_in(profile_, total),
                  .tests = profile_.tests,
                  .figures = {{"creates_before", total.creates}, {"sql_before", total.sql}},
                  .report = figures_text(profile_)};
  std::string costs = fmt::format("{} and {} in {:.2f} s", count_of(total.creates, "create"),
                                  count_of(total.sql, "SQL statement"), total.seconds);
  if (is_passed_over) {
    costs += fmt::format(
        ", of which {:.2f} s could be saved: too little beside the other specs. Name the file to have it tried",
        profile_.repeated.seconds);
  } else if (verdict.complete()) {
    costs += ", of which too little is repeated and safe to share. " +
             why_costliest_stays(profile_, "is seldom the same twice");
  }
  verdict.evidence = {costs};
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
  Checks all = checks_for({CheckGroup::test_edits});
  // The shared check would boot the application again for each mutant in a callback.
  std::erase_if(all, [](const regreen::Check& check) { return check.id == "parity"; });
  append(
      all,
      {{.id = "same-examples", .stage = Stage::structure, .order = -1, .run = on_change(&SpeedupJob::check_setup_only)},
       {.id = "observed", .stage = Stage::tests, .run = on_change(&SpeedupJob::check_observations)},
       {.id = "gain", .stage = Stage::experiments, .run = on_change(&SpeedupJob::check_gain)},
       {.id = "setup", .stage = Stage::experiments, .order = 1, .run = on_change(&SpeedupJob::check_repetition)},
       {.id = "parity", .stage = Stage::experiments, .order = 2, .run = on_change(&SpeedupJob::check_parity)},
       {.id = "ledger", .stage = Stage::experiments, .order = 3, .run = on_change(&SpeedupJob::check_last_runs)},
       {.id = "rubocop", .stage = Stage::commands, .order = -1, .run = on_change(&SpeedupJob::check_rubocop)}});
  return all;
}

CheckResult SpeedupJob::check_setup_only(const ChangeSet& change) const {
  if (!change.contains(path_)) return failed_if({{"scope", "Only the spec may change.", path_}});
  return failed_if(check_only_setup_moved(original_, Spec(path_, text_in(change, path_))));
}

Result<const ComparisonResult*> SpeedupJob::examine(const ChangeSet& change) {
  return comparer_->examine(text_in(change, path_));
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
  result.tests = changed.trace.tally();
  result.report = figures_text(profile_of(changed, &comparer_->setup_index()));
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

Result<CheckResult> SpeedupJob::check_parity(const ChangeSet& change) {
  TRY(examine(change));
  TRY(task_.show_progress("running both versions on mutants"));
  const SpecParityResult parity = TRY(comparer_->compare_on_mutants());
  CheckResult result = failed_if(findings_in(parity.violations));
  if (parity.violations.empty() && !parity.error.empty()) {
    result = {CheckOutcome::inconclusive,
              {{"parity", "The spec fails once mutants can be switched on, though none is. Is it as strong as before?",
                path_, 0, parity.error}}};
  }
  result.figures = {{"mutants_tried", parity.tried}, {"mutants_killed", parity.killed}};
  if (parity.killed > 0) {
    result.evidence = {fmt::format("the old examples kill {} of {}, and each still kills the same", parity.killed,
                                   count_of(parity.tried, "mutant"))};
  } else if (parity.error.empty()) {
    result.caveats = {"the examples kill no mutant, so parity shows nothing about them"};
  }
  return result;
}

Result<CheckResult> SpeedupJob::check_last_runs(const ChangeSet& change) {
  return check_worst_conditions(rspec_, original_, *TRY(examine(change))->runs.front());
}

Result<CheckResult> SpeedupJob::check_rubocop(const ChangeSet& change) {
  CheckResult result = failed_if(TRY(rubocop_->new_offenses(text_in(change, path_))));
  if (rubocop_->has_run()) result.evidence = {"RuboCop finds no new offense"};
  if (!rubocop_->failure().empty()) result.caveats = {rubocop_->failure()};
  return result;
}

Result<CheckResult> SpeedupJob::check_gain(const ChangeSet& change) {
  TRY(task_.show_progress("timing both versions in random orders"));
  CheckResult result = TRY(measure_gain(rspec_, project_, original_, *TRY(examine(change))->runs.front()));
  is_checked_for_flakiness_ |= result.outcome == CheckOutcome::passed;
  return result;
}

Result<CheckResult> SpeedupJob::check_repetition(const ChangeSet& change) {
  return unfinished_if(
      repetitions_in(profile_of(*TRY(examine(change))->runs.front(), &comparer_->setup_index()), profile_.total));
}

std::unique_ptr<Proposer> SpeedupJob::rules() {
  return make_rules(*comparer_, *rubocop_, profile_, saved_, task_.emit());
}

PromptSpec SpeedupJob::prompt_spec() {
  return {
      .draft = Draft(project_, {{path_, saved_}}, {.targets = {path_}}),
      .instructions = instructions_for("speedup", state_.options, {{"initial_output", figures_text(profile_)}}),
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

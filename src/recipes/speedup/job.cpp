#include "recipes/speedup/job.h"

#include <algorithm>

#include "judge/reading.h"
#include "judge/user_check.h"
#include "propose/prompt.h"
#include "propose/saved_text.h"
#include "recipes/speedup/gain.h"
#include "recipes/speedup/rules/rules.h"
#include "recipes/speedup/sameness.h"

namespace regreen::speedup {
namespace {

Tally tally_of(const Trace& trace) { return {trace.count("passed"), trace.count("failed"), trace.count("pending")}; }

// Many examples mostly complain of one cause.
Findings findings_in(const Complaints& complaints) {
  constexpr int kMostAlike = 3;
  std::map<std::pair<std::string, const Step*>, int> seen;
  Findings findings;
  for (const auto& complaint : complaints) {
    if (++seen[{complaint.finding.check, complaint.culprit}] <= kMostAlike) findings.push_back(complaint.finding);
  }
  return findings;
}

}  // namespace

SpeedupJob::SpeedupJob(Target target, RunState& shared, Workspace& workspace, Emit emit)
    : target_(std::move(target)),
      options_(shared.options),
      workspace_(workspace),
      project_(workspace.project()),
      rspec_(shared.server_in(workspace)),
      emit_(std::move(emit)) {}

Result<Verdict> SpeedupJob::prepare() {
  saved_ = target_.at_base ? *target_.at_base : TRY(project_.read(target_.path, {})).value_or("");
  TRY(emit_(Progress{"profiling"}));
  const auto library = std::make_shared<const Library>(project_, target_.path, as_shown(saved_));
  original_ = TRY(Examiner::observe_original(rspec_, library, {}));
  profile_ = profile_of(original_);
  TRY(library->check_reads());
  const Trace& trace = original_.trace;
  Verdict verdict{.remaining = repetitions_in(profile_, profile_.total),
                  .tests = tally_of(trace),
                  .figures = {{"creates_before", trace.creates}, {"sql_before", trace.sql}},
                  .report = figures_text(profile_)};
  verdict.evidence.push_back(
      fmt::format("{} and {} SQL statements in {:.2f} s{}", count_of(trace.creates, "create"), trace.sql, trace.seconds,
                  verdict.complete() ? ", of which too little is repeated and safe to share" : ""));
  if (verdict.complete() && !target_.at_base) return verdict;

  TRY(check_can_share());
  TRY(emit_(Progress{"running it backwards"}));
  examiner_ = TRY(Examiner::open(rspec_, project_, original_));
  return verdict;
}

Result<> SpeedupJob::check_can_share() const {
  const Trace& trace = original_.trace;
  if (!trace.has_test_prof && !trace.has_recipe) {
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

Result<Verdict> SpeedupJob::judge(const ChangeSet& change) {
  Verdict verdict{.objections = read(change), .caveats = target_.caveats};
  if (verdict.sound()) TRY(examine(as_shown(*change.at(target_.path).after), verdict));
  if (verdict.sound())
    TRY(run_user_checks(workspace_, with_change({}, change), options_.checks, {target_.path}, options_.timeout,
                        verdict));
  return verdict;
}

Findings SpeedupJob::read(const ChangeSet& change) const {
  if (change.size() != 1 || !change.contains(target_.path) || !change.at(target_.path).after)
    return {{"scope", "The spec must stay, and no other file may change.", target_.path}};
  const ChangedFiles files = parse_change(change);
  if (const auto error = new_syntax_error(files.front())) return {*error};
  Findings findings = target_.objections;
  append(findings, check_comments(files));
  const Spec after(target_.path, as_shown(files.front().after.text()));
  append(findings, check_only_setup_moved(original_.library->target(), after));
  return findings;
}

Result<> SpeedupJob::examine(const std::string& text, Verdict& verdict) {
  TRY(emit_(Progress{"comparing what each example observes"}));
  const Examination& examination = *TRY(examiner_->examine(text));
  verdict.objections = findings_in(examination.complaints);
  if (examination.runs.empty() || !examination.runs.front()->trace.error.empty()) return {};
  const Observed& changed = *examination.runs.front();
  const Profile profile = profile_of(changed);
  verdict.tests = tally_of(changed.trace);
  verdict.report = figures_text(profile);
  if (!verdict.sound()) return {};

  TRY(emit_(Progress{"timing both versions in random orders"}));
  TRY(weigh_gain(rspec_, project_, original_, changed, verdict));
  if (!verdict.sound()) return {};
  is_steady_ = true;
  verdict.remaining = repetitions_in(profile, profile_.total);
  if (changed.trace.sql > 0) {
    verdict.evidence.emplace_back(
        "each example makes the same expectations, and sees the same records, rows and values");
    verdict.evidence.emplace_back("none carries state to the next, and no row is left behind");
  } else {
    verdict.evidence.emplace_back("each example makes the same expectations, and sees the same values");
    verdict.caveats.emplace_back("it makes no query through ActiveRecord, so no rows could be compared");
  }
  if (!rspec_.forks())
    verdict.caveats.emplace_back(
        "the application fails after a fork, as with a :memory: database, so it was booted for each run");
  return {};
}

std::unique_ptr<Proposer> SpeedupJob::rules() { return make_rules(*examiner_, saved_, emit_); }

PromptSpec SpeedupJob::prompt_spec() {
  return {
      .draft = Draft(project_, {{target_.path, saved_}}, {.targets = {target_.path}}),
      .instructions = instructions_for("speedup", options_, {{"initial_output", figures_text(profile_)}}),
      .first_message = [this](const Draft& draft, const Findings& findings,
                              std::size_t byte_budget) { return first_message(draft, findings, byte_budget); },
      .text_protocol = "speedup/prompt/text.md",
  };
}

Result<std::string> SpeedupJob::first_message(const Draft& draft, const Findings& findings, std::size_t byte_budget) {
  if (!std::exchange(is_steady_, true)) TRY(check_is_steady(rspec_, project_, original_));
  const std::string name = project_.shown(target_.path);
  std::string text = file_section(name, TRY(draft.read(name)), byte_budget * 3 / 4);
  Strings others;
  for (const auto& expense : profile_.expenses) {
    if (expense.path == target_.path || has(others, expense.path)) continue;
    others.push_back(expense.path);
    if (const auto other = draft.peek(project_.shown(expense.path)))
      text += file_section(project_.shown(expense.path) + " (may not be edited)", *other, byte_budget / 16);
  }
  if (!original_.trace.has_recipe)
    text +=
        "let_it_be is not loaded unless the spec has, after its other requires: require "
        "\"test_prof/recipes/rspec/let_it_be\"\n\n";
  return text + "## Set-up that is still repeated\n" + findings_section(findings, project_, byte_budget / 8);
}

}  // namespace regreen::speedup

#include "recipes/speedup/settings/settings_job.h"

#include <algorithm>
#include <cmath>

#include "judge/check_context.h"
#include "propose/once.h"
#include "recipes/speedup/settings/compare_suites.h"

namespace regreen::speedup {
namespace {

std::vector<SettingsRemedy> remedies_of(const std::vector<const Saving*>& savings) {
  std::vector<SettingsRemedy> remedies;
  for (const Saving* saving : savings) {
    if (saving->remedy) remedies.push_back(*saving->remedy);
  }
  return remedies;
}

const char* reason_not_to_try(const SettingsRemedy& remedy, const SuiteRun& original) {
  if (remedy.alters_behaviour && original.report.tally().failed > 0)
    return "Some examples fail already, and would not show what it breaks.";
  return remedy.hazard(original.costs);
}

std::string refusal_of(const Saving& saving, std::string_view why) {
  return fmt::format("it would save {:.1f} s to {}, but: {}", saving.seconds, saving.what, why);
}

}  // namespace

SettingsJob::SettingsJob(const RecipeOptions& options, Strings specs, TaskContext& task)
    : task_(task), specs_(std::move(specs)), runner_(task.workspace(), options.test, options.timeout) {}

Result<Verdict> SettingsJob::prepare() {
  const auto files = TRY(SettingsFiles::of(task_.project(), specs_.front()));
  if (!files) return Verdict{.caveats = {"there is no longer a spec_helper.rb or rails_helper.rb"}};
  files_ = *files;
  for (const auto& [path, text] : files_.texts) TRY(task_.pin(path));
  profile_ = TRY(profile_suite(runner_, specs_, files_, task_.emit()));
  if (!profile_.failure.empty()) return Verdict{.caveats = {"the settings were not timed: " + profile_.failure}};
  Verdict verdict;
  for (const auto& saving : profile_.savings) {
    if (saving.remedy)
      verdict.remaining.push_back(
          {"settings", fmt::format("It would save {:.1f} s to {}.", saving.seconds, saving.what)});
  }
  if (verdict.complete()) {
    return Verdict{.evidence = {profile_.within_noise.empty()
                                    ? "no known remedy among the settings fits this suite"
                                    : "timed, and saves nothing beyond the noise between runs: " +
                                          join(profile_.within_noise, ", ")}};
  }

  TRY(task_.show_progress("running all specs"));
  original_ = TRY(runner_.run({}, {}, {.measures_coverage = true}));
  verdict.tests = original_.report.tally();
  if (verdict.tests->passed == 0 || !original_.report.errors.empty()) {
    return Verdict{.caveats = {"the settings bear on all specs, and the command does not get through them when it is "
                               "given no path. `regreen speedup --profile` says what a change would save"}};
  }
  return verdict;
}

Result<const Findings*> SettingsJob::compare(const ChangeSet& change) {
  const auto known = std::ranges::find(compared_, change, &std::pair<ChangeSet, Findings>::first);
  if (known != compared_.end()) return &known->second;
  TRY(task_.show_progress("running all specs with the new settings"));
  const SuiteRun run = TRY(runner_.run(with_change({}, change), {}, {.measures_coverage = true}));
  return &compared_.emplace_back(change, compare_suites(original_, run, paths_in(change))).second;
}

// The remedies that leave the application as it is go first and together, since each trial runs the whole suite.
Result<std::optional<ChangeSet>> SettingsJob::choose_remedies() {
  std::vector<const Saving*> plain, left;
  for (const auto& saving : profile_.savings) {
    if (!saving.remedy) continue;
    if (const char* why = reason_not_to_try(*saving.remedy, original_))
      refusals_.push_back(refusal_of(saving, why));
    else
      (saving.remedy->alters_behaviour ? left : plain).push_back(&saving);
  }
  const auto change_of = [&](const auto& savings) { return change_for(remedies_of(savings), files_, task_.project()); };
  if (plain.size() > 1 && TRY(compare(TRY(change_of(plain))))->empty())
    chosen_ = plain;
  else
    left.insert(left.begin(), plain.begin(), plain.end());
  for (const Saving* saving : left) {
    std::vector<const Saving*> more = chosen_;
    more.push_back(saving);
    const Findings findings = *TRY(compare(TRY(change_of(more))));
    if (findings.empty())
      chosen_ = std::move(more);
    else
      refusals_.push_back(refusal_of(*saving, findings.front().message));
  }
  return chosen_.empty() ? std::nullopt : std::optional(TRY(change_of(chosen_)));
}

Result<CheckResult> SettingsJob::check_suite(const ChangeSet& change) {
  const Tally tally = original_.report.tally();
  CheckResult result =
      failed_if(*TRY(compare(change)),
                {fmt::format("all {} that passed still pass and make the same expectations, and run the same lines",
                             count_of(tally.passed, "example"))});
  result.tests = tally;
  result.caveats = refusals_;
  if (tally.failed > 0)
    result.caveats.push_back(
        fmt::format("{} failed before the change, and showed nothing", count_of(tally.failed, "example")));
  return result;
}

Result<CheckResult> SettingsJob::check_gain(const ChangeSet& change) {
  // A single remedy has been timed already.
  const bool is_timed = chosen_.size() == 1;
  const double after = is_timed ? profile_.seconds - chosen_.front()->seconds
                                : profile_.seconds *
                                      TRY(runner_.run(with_change({}, change), profile_.sample)).costs.seconds() /
                                      profile_.sample_seconds;
  CheckResult result = passed();
  for (const Saving* saving : chosen_)
    result.evidence.push_back(fmt::format("{}: {:.1f} s less", saving->what, saving->seconds));
  result.figures = {{"milliseconds_before", std::lround(profile_.seconds * 1000)},
                    {"milliseconds_after", std::lround(std::max(0.0, after) * 1000)}};
  result.score = 1;
  return result;
}

Checks SettingsJob::checks() {
  return checks_for({}, {{.id = "observed",
                          .stage = Stage::tests,
                          .run = [this](CheckContext& context) { return check_suite(context.change); }},
                         {.id = "gain", .stage = Stage::experiments, .run = [this](CheckContext& context) {
                            return check_gain(context.change);
                          }}});
}

std::unique_ptr<Proposer> SettingsJob::rules() {
  return propose_once([this] { return choose_remedies(); },
                      [this] {
                        return Finding{.check = "rules",
                                       .message = "No change of the settings leaves the specs as strong.",
                                       .detail = join(refusals_, "\n")};
                      });
}

PromptSpec SettingsJob::prompt_spec() { return {.draft = Draft(task_.project(), task_.base(), task_.scope)}; }

}  // namespace regreen::speedup

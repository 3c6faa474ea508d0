#include "recipes/fix/job.h"

#include <algorithm>

#include "judge/canary.h"
#include "judge/file_roles.h"
#include "judge/inner_tests.h"
#include "judge/outcomes.h"
#include "judge/reading.h"
#include "judge/test_files.h"
#include "judge/trial.h"
#include "judge/user_check.h"
#include "judge/writes.h"
#include "recipes/fix/first_message.h"
#include "recipes/fix/missing_target.h"
#include "workspace/landing.h"

namespace regreen {
namespace {

constexpr int kRunsAgainstLuck = 3;

Strings paths_of(const ChangedFiles& files) {
  Strings paths;
  for (const auto& file : files) paths.push_back(file.path());
  return paths;
}

}  // namespace

FixJob::FixJob(FixPlan plan, Workspace& workspace, Emit emit)
    : plan_(std::move(plan)),
      workspace_(workspace),
      project_(workspace.project()),
      emit_(std::move(emit)),
      session_(workspace, plan_.options.test, plan_.options.timeout) {}

Result<Verdict> FixJob::prepare() {
  TRY(emit_(Progress{"running the tests"}));
  TRY(take_baseline_without_holdout());
  const TestReport& report = baseline_.report;
  TRY(find_tests(report, plan_.base));
  for (const auto& target : plan_.scope.targets) {
    if (!plan_.base.at(target) && !has(plan_.created, target))
      TRY(check_is_wanted(target, plan_.scope.targets.size() > 1, report, tests_, project_));
  }
  if (const Strings seen = holdout_ ? holdout_->files_in_sight(report, plan_.scope.hidden) : Strings(); !seen.empty())
    plan_.caveats.push_back("the held-out tests in " + join(seen, ", ") +
                            " could not be hidden; give them their own file");
  if (!baseline_.flaky.empty()) plan_.caveats.push_back("flaky before the change: " + join(baseline_.flaky, ", "));

  // In a copy, a path that leads back to the original is common enough to look for before paying for a request.
  const auto exists = [&](const auto& target) { return plan_.base.at(target).has_value(); };
  const bool worth_a_look = report.green() || (workspace_.isolation() == Isolation::copy && report.errors.empty());
  if (worth_a_look && std::ranges::all_of(plan_.scope.targets, exists)) TRY(check_no_effect(report));

  Verdict verdict = verdict_on(report);
  if (report.green()) TRY(check_earlier_tests(verdict));
  TRY(run_the_rest(plan_.base, verdict));
  return verdict;
}

Result<> FixJob::take_baseline_without_holdout() {
  const auto hide = [&](const Strings& paths) {
    append(plan_.scope.hidden, paths);
    for (const auto& path : paths) plan_.base[path] = std::nullopt;
  };
  if (!plan_.options.holdout.empty()) {
    holdout_.emplace(workspace_, plan_.options, plan_.scope.targets);
    TRY(holdout_->prepare(plan_.base));
    hide(holdout_->named_files());
  }
  baseline_ = TRY(take_baseline(session_, plan_.base, plan_.scope.targets));
  if (const Strings more = holdout_ ? holdout_->files_run_beyond(baseline_.report) : Strings(); !more.empty()) {
    hide(more);
    baseline_ = TRY(take_baseline(session_, plan_.base, plan_.scope.targets));
  }
  return {};
}

Result<> FixJob::find_tests(const TestReport& report, const FileOverlay& overlay) {
  tests_ = TRY(find_test_files(report, plan_.options.test, plan_.scope.targets, project_, overlay));
  for (const auto& test : tests_) {
    // A script or a file of data that the command names is as much part of the tests.
    if (!has(plan_.scope.tests, test.path())) plan_.scope.tests.push_back(test.path());
    // In place, only what is in the view is put back if a run changes it.
    if (workspace_.isolation() == Isolation::in_place && project_.holds_directly(test.path()))
      plan_.base.try_emplace(test.path(), test.text());
  }
  return {};
}

Verdict FixJob::verdict_on(const TestReport& report) const {
  Verdict verdict{.remaining = failures_of(report), .tests = tally_of(report), .caveats = plan_.caveats};
  verdict.score = report.tally().passed + (report.green() ? 1 : 0);
  if (report.runners.empty()) {
    verdict.caveats.emplace_back("no known test runner was seen, so the evidence is weaker: only the exit status");
  }
  return verdict;
}

Findings FixJob::read(const ChangeSet& change, const ChangedFiles& files) const {
  Findings objections = check_scope(change, files, plan_.scope);
  for (const auto& [path, file] : change) {
    const bool chosen_by_name = plan_.scope.is_target(path) || has(plan_.scope.allowed, path);
    if (!objections.empty() || chosen_by_name || !file.before || !is_data_of(tests_, path)) continue;
    objections.push_back(
        {"scope", "The tests read this file, so it must stay as it is. Mend the code under test.", path});
  }
  if (objections.empty()) objections = check_comments(files);
  if (objections.empty()) objections = check_harness(files, tests_);
  return objections;
}

Result<Verdict> FixJob::judge(const ChangeSet& change) {
  ChangedFiles files = parse_change(change);
  for (auto& file : files) find_inner_tests(file, baseline_.report, plan_.options.test, tests_);
  if (const Findings objections = read(change, files); !objections.empty())
    return Verdict{.objections = objections, .caveats = plan_.caveats};

  TRY(emit_(Progress{"running the tests on the change"}));
  const FileOverlay overlay = with_change(plan_.base, change);
  const TestReport report = TRY(session_.run(overlay));
  Verdict verdict = verdict_on(report);
  verdict.objections = check_no_test_lost(baseline_.report, report, tests_);
  append(verdict.objections, TRY(check_writes(workspace_, overlay, baseline_, plan_.scope)));
  if (verdict.complete()) {
    TRY(examine_green(files, overlay, report, verdict));
    if (verdict.complete()) TRY(run_the_rest(overlay, verdict));
    return verdict;
  }
  for (const auto& file : files) {
    const auto error = new_syntax_error(file);
    // The C++ grammar stumbles on macros, and the compiler has said it better.
    if (error && report.tally().passed == 0 && file.after.language()->dynamic) verdict.objections.push_back(*error);
  }
  if (verdict.remaining == failures_of(baseline_.report) && report.errors.empty()) TRY(check_no_effect(report));
  if (canary_in_doubt_ && !canary_seen_)
    verdict.caveats.emplace_back(
        "the tests have not been seen to read the code; they may use an installed or built copy");
  return verdict;
}

Result<> FixJob::check_no_effect(const TestReport& report) {
  if (canary_seen_ || canary_in_doubt_ || report.exit.timed_out) return {};
  const Strings& paths = plan_.scope.targets;
  canary_seen_ = TRY(notices_breakage(session_, paths, report));
  if (canary_seen_) return {};
  if (report.green() || would_fail_to_load(tests_, paths)) return reads_another_copy(session_, paths);
  canary_in_doubt_ = true;
  return {};
}

Result<Findings> FixJob::check_files_are_read(const ChangedFiles& files, const TestReport& green) {
  if (!canary_seen_) canary_seen_ = TRY(notices_breakage(session_, paths_of(files), green));
  if (!canary_seen_) {
    // A test may care only that a file is there.
    FileOverlay reverted;
    for (const auto& path : paths_of(files)) reverted[path] = TRY(project_.read(path, plan_.base));
    if (TRY(session_.rerun(reverted)).green()) return reads_another_copy(session_, paths_of(files));
  }
  Findings findings;
  for (const auto& file : files) {
    const auto error = new_syntax_error(file);
    const bool compiled = canary_seen_ && files.size() == 1;
    if (error && !compiled && !TRY(notices_breakage(session_, {file.path()}, green))) findings.push_back(*error);
  }
  return findings;
}

Result<> FixJob::check_earlier_tests(Verdict& verdict) {
  FileOverlay earlier = plan_.earlier_tests;
  Strings data;
  for (const auto& [path, content] : plan_.earlier_data) {
    if (!plan_.scope.is_test(path) && !is_data_of(tests_, path)) continue;
    earlier[path] = content;
    data.push_back(project_.shown(path));
  }
  if (earlier.empty()) return {};
  const TestReport report = TRY(session_.rerun(earlier));
  if (data.empty() ? report.tally().failed == 0 : report.green()) return {};
  verdict.objections = {
      {"scope", data.empty() ? "The tests pass only with what was added to them. Take that out, and mend the code."
                             : fmt::format("The tests fail with {} as before. Put back what they expect, and mend the "
                                           "code; or, if that is part of the fix, name it as a PATH too.",
                                           join(data, ", "))}};
  verdict.remaining = failures_of(report);
  return {};
}

Result<> FixJob::examine_green(const ChangedFiles& files, const FileOverlay& overlay, const TestReport& green,
                               Verdict& verdict) {
  TRY(emit_(Progress{"checking that the tests pass for the right reason"}));
  for (int run = 1; run < kRunsAgainstLuck && !baseline_.flaky.empty(); ++run) {
    verdict.remaining = failures_of(TRY(session_.rerun({})));
    if (!verdict.complete()) return {};
  }
  TRY(check_earlier_tests(verdict));
  if (!verdict.sound()) return {};
  verdict.objections = TRY(check_files_are_read(files, green));
  if (!verdict.sound()) return {};

  // Tests that live in a changed file must be varied as they stand in it now.
  std::vector<Source> tests = tests_;
  if (baseline_.report.tests.empty())
    tests = TRY(find_test_files(green, plan_.options.test, plan_.scope.targets, project_, overlay));
  for (const auto& file : files)
    std::ranges::replace_if(tests, [&](const Source& test) { return test.path() == file.path(); }, file.after);
  const TestValues values(TRY(with_shared_fixtures(tests, project_, overlay)), files);
  const auto is_outside = [&](const Source& test) { return !project_.holds_directly(test.path()); };
  if (std::erase_if(tests, is_outside) > 0)
    verdict.caveats.emplace_back("tests that a link brings in from outside the project were not varied");
  const Showing showing = TRY(try_all({session_, baseline_, green, files, tests, values}));
  verdict.objections = showing.objections;
  if (!verdict.sound()) return {};

  if (verdict.tests) verdict.evidence.emplace_back("every test of the baseline ran, and none turned skipped");
  if (canary_seen_) verdict.evidence.emplace_back("the tests fail when the code is broken on purpose");
  append(verdict.evidence, showing.evidence);
  if (baseline_.report.green()) verdict.caveats.emplace_back("the tests passed before the change too");
  append(verdict.caveats, surprises_of_landing(project_, paths_of(files)));
  if (const Strings removed = unnoticed_removals(files); !removed.empty()) {
    verdict.caveats.push_back("the change removes " + join(removed, ", "));
  }
  return {};
}

Result<> FixJob::run_the_rest(const FileOverlay& overlay, Verdict& verdict) {
  for (const auto& check : plan_.options.checks) {
    TRY(emit_(Progress{"running " + check}));
    if (const auto failure =
            TRY(run_user_check(workspace_, overlay, check, plan_.scope.targets, plan_.options.timeout))) {
      verdict.remaining.push_back(*failure);
    } else {
      verdict.evidence.push_back(fmt::format("`{}` passes", check));
      verdict.score += 1;
    }
  }
  if (holdout_ && verdict.complete()) {
    TRY(emit_(Progress{"running the held-out tests"}));
    TRY(holdout_->judge(overlay, plan_.scope.hidden, verdict));
  }
  return {};
}

PromptSpec FixJob::prompt_spec() {
  return {
      .draft = Draft(project_, plan_.base, plan_.scope),
      .instructions = instructions_for("fix", plan_.options),
      .first_message =
          [this](const Draft& draft, const Findings& findings, std::size_t byte_budget) {
            return first_message_of_fix(draft, plan_.options.test, tests_, findings, byte_budget);
          },
  };
}

}  // namespace regreen

#include <algorithm>

#include "judge/outcomes.h"
#include "judge/workspace_failures.h"
#include "recipes/diff/checks.h"
#include "recipes/diff/test_runs.h"

namespace regreen::diff {
namespace {

// A run's failures, divided by whether the base has them too.
struct Failures {
  TestReport fresh;
  Strings old;
};

Failures divide_failures(const TestRunPair& run, const TestReport& report, const Project& project) {
  const TestReport& base = run.baseline->report;
  const auto before = outcomes_by_id(base);
  Failures failures{{.runners = report.runners, .exit = report.exit}};
  for (const auto& test : report.tests) {
    if (test.outcome != Outcome::failed) continue;
    const bool failed_before = before.contains(test.id) && before.at(test.id) == Outcome::failed;
    failed_before ? failures.old.push_back(test.id) : failures.fresh.tests.push_back(test);
  }
  for (const auto& error : report.errors) {
    const bool ends_alike =
        !base.ran_no_test && report.exit.status == base.exit.status && report.exit.timed_out == base.exit.timed_out;
    const bool failed_before = std::ranges::count(base.errors, error.file, &RunError::file) > 0 &&
                               (ends_alike || !error.file.empty()) &&
                               (report.tally().passed > 0 || base.tally().passed == 0);
    failed_before
        ? failures.old.push_back(error.file.empty() ? "the command, outside any test" : project.shown(error.file))
        : failures.fresh.errors.push_back(error);
  }
  return failures;
}

CheckResult judge_by_exit_status(const TestRunPair& run) {
  const TestReport& base = run.baseline->report;
  if (!base.runners.empty() && run.report.exit.ok())
    return failed_if({{"tests", "The command now succeeds without starting its test runner. The tests must run."}});
  CheckResult result = passed({fmt::format("`{}` passes", run.command.after)});
  if (!run.report.exit.ok()) result = failed_if({failure_of_command(run.command.after, run.report.exit)});
  if (!run.report.exit.ok() && !base.green() && base.runners.empty()) {
    result.outcome = CheckOutcome::inconclusive;
    result.findings.front().message += " It failed before too, and names no test. Does the change break anything?";
  }
  result.caveats = {"no known test runner was seen, so the evidence is weaker: only the exit status"};
  return result;
}

Result<CheckResult> judge_run(const TestRunPair& run, CheckContext& context) {
  const Project& project = context.task.project();
  const TestReport& report = run.report;
  if (report.runners.empty()) return judge_by_exit_status(run);
  Failures failures = divide_failures(run, report, project);
  const bool is_wider = run.command.after != command_of(context.task);
  const int passing = report.tally().passed;
  CheckResult result =
      passed({fmt::format("{} {}{}", count_of(passing, "test"), passing == 1 ? "passes" : "pass",
                          is_wider ? ", with those that reach the change and that the command leaves out" : "")});
  if (!failures.old.empty()) result.caveats = {"failed before the change too: " + first_few(failures.old)};
  const bool is_no_worse = failures.fresh.tests.empty() && failures.fresh.errors.empty();
  if (is_no_worse && !failures.old.empty() && contains(without_set_up(run.command.after), "&&")) {
    result.outcome = CheckOutcome::inconclusive;
    result.findings = {
        {"tests", "The command may stop at a failure that the base has too. Do its later steps pass with the change?"}};
    return result;
  }
  if (is_no_worse && passing > 0) return result;
  if (is_wider && passing == 0 && run.baseline->report.tally().passed == 0) {
    result.evidence.clear();
    result.caveats = {"the tests that the command leaves out do not run, with the change or without it"};
    return result;
  }

  if (report.tally().passed == 0 && run.baseline->report.tally().passed == 0) {
    if (const auto cause = TRY(broken_environment(report, project, context.overlay(), {})))
      return fail(ErrorKind::environment, "{}", trim(*cause));
  }
  TRY(check_not_caused_by_workspace(failures.fresh, run.session, context.overlay(), {}));
  if (is_no_worse) {
    result.outcome = CheckOutcome::inconclusive;
    result.findings = {
        {"tests", "No test passes, with the change or without it, so the tests show nothing. Is the change right?"}};
    return result;
  }
  result.outcome = CheckOutcome::failed;
  result.findings = failures_of(failures.fresh);
  if (!failures.fresh.errors.empty() || report.exit.timed_out) return result;
  const TestReport again = TRY(run.session.rerun({}));
  if (const Failures twice = divide_failures(run, again, project);
      twice.fresh.tests.empty() && twice.fresh.errors.empty()) {
    result.outcome = CheckOutcome::review;
    for (auto& finding : result.findings)
      finding.message += " It passed on a second run. Was it flaky before the change?";
  }
  return result;
}

}  // namespace

Result<CheckResult> check_tests(CheckContext& context) {
  CheckResult all = passed();
  const auto& runs = *TRY(context.test_runs());
  for (const auto& run : runs) {
    const CheckResult result = TRY(judge_run(run, context));
    for (const auto& finding : result.findings) {
      if (std::ranges::count(all.findings, finding.message, &Finding::message) == 0) all.findings.push_back(finding);
    }
    for (const auto& caveat : result.caveats) {
      if (!has(all.caveats, caveat)) all.caveats.push_back(caveat);
    }
    append(all.evidence, result.evidence);
    if (all.outcome != CheckOutcome::failed && result.outcome != CheckOutcome::passed) all.outcome = result.outcome;
  }
  all.tests = tally_of(runs.front().report);
  return all;
}

Findings first_findings(Findings findings) {
  constexpr std::size_t kMaxFindings = 10;
  if (findings.size() <= kMaxFindings) return findings;
  const Finding rest{findings.front().check, fmt::format("And {} of this kind.", findings.size() - kMaxFindings)};
  findings.resize(kMaxFindings);
  findings.push_back(rest);
  return findings;
}

}  // namespace regreen::diff

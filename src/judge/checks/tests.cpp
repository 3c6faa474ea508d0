// Work that remains: a failing test, a load error, a timeout or a failing exit status.

#include "judge/check_context.h"
#include "judge/outcomes.h"

namespace regreen {
namespace {

constexpr int kRunsAgainstLuck = 3;

Result<Findings> failures_in(const TestRunPair& run, const CheckContext& context) {
  if (!run.report.green()) {
    const bool runs_tests = !run.report.runners.empty() || context.task.criteria().is_repair();
    return runs_tests ? failures_of(run.report) : Findings{failure_of_command(run.session.command(), run.report.exit)};
  }
  for (int count = 1; count < kRunsAgainstLuck && !run.baseline->flaky.empty() && !context.proposal.is_baseline;
       ++count) {
    if (Findings failures = failures_of(TRY(run.session.rerun({}))); !failures.empty()) return failures;
  }
  return Findings();
}

Result<CheckResult> check_tests(CheckContext& context) {
  const bool is_repair = context.task.criteria().is_repair();
  CheckResult result;
  for (const auto& run : *TRY(context.test_runs())) {
    append(result.findings, TRY(failures_in(run, context)));
    const Tally more = run.report.tally(), sum = result.tests.value_or(Tally());
    if (!run.report.runners.empty())
      result.tests = {sum.passed + more.passed, sum.failed + more.failed, sum.skipped + more.skipped};
    result.score += more.passed + run.passing_not_run + (run.report.green() ? 1 : 0);
    result.is_provisional = !run.selection.empty();
    if (result.is_provisional)
      result.caveats.emplace_back("only the failing tests and some that reach the change were run");
    if (!is_repair && !context.proposal.is_baseline)
      result.evidence.push_back(fmt::format("`{}` passes", run.command.after));
    if (!run.baseline->flaky.empty())
      result.caveats.push_back("flaky before the change: " + join(run.baseline->flaky, ", "));
    if (is_repair && run.report.runners.empty())
      result.caveats.emplace_back("no known test runner was seen, so the evidence is weaker: only the exit status");
    if (is_repair && run.report.green() && run.baseline->report.green() && !context.proposal.is_baseline)
      result.caveats.emplace_back("the tests passed before the change too");
  }
  result.outcome = result.findings.empty() ? CheckOutcome::passed : CheckOutcome::unfinished;
  return result;
}

}  // namespace

Check tests_check() { return {.id = "tests", .stage = Stage::tests, .run = check_tests, .judges_baseline = true}; }

}  // namespace regreen

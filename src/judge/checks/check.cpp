// A --check command that fails, or in which a test is now missing or skipped.

#include "base/printable.h"
#include "judge/check_context.h"
#include "judge/outcomes.h"

namespace regreen {
namespace {

Result<Findings> run_user_check(CheckContext& context, const TestCommand& command) {
  TaskContext& task = context.task;
  TRY(task.show_progress("running " + command.after));
  // A linter may be silent for as long as it runs.
  const Seconds timeout = task.criteria().timeout.value_or(TimeLimits().total);
  TestSession before(task.workspace(), command.before, timeout), after(task.workspace(), command.after, timeout);
  const TestReport report =
      context.proposal.is_baseline ? TRY(task.unchecked_baseline(before))->report : TRY(after.run(context.overlay()));
  if (report.exit.command_not_found())
    return fail(ErrorKind::environment, "cannot run the check `{}`: {}", command.after,
                trim(excerpt(report.exit.output, 400)));
  if (!report.exit.ok() || report.tally().failed > 0) return Findings{failure_of_command(command.after, report.exit)};
  if (report.runners.empty() || context.proposal.is_baseline) return Findings();
  return check_no_test_lost(TRY(task.unchecked_baseline(before))->report, report, {}, paths_in(context.change));
}

Result<CheckResult> check_user_checks(CheckContext& context) {
  const TaskContext& task = context.task;
  CheckResult result = passed();
  for (const auto& pattern : task.criteria().user_checks) {
    const Strings paths = context.files_at_issue();
    if (paths.empty() && task.criteria().is_repair() && mentions_file(pattern)) {
      // No file is known yet, but a command that does not exist should not cost a request.
      const std::string command = filled_in(pattern, {"/dev/null"}, Quoting::for_shell);
      if (context.proposal.is_baseline) TRY(run_user_check(context, {command, command}));
      continue;
    }
    const TestCommand command = command_for_task({pattern, pattern}, task.project(), paths, context.change);
    const Findings findings = TRY(run_user_check(context, command));
    append(result.findings, findings);
    result.evidence.push_back(fmt::format("`{}` passes", command.after));
    if (findings.empty() && !task.criteria().lands_parts) result.score += 1;
  }
  // Either way the change does not land. An unfinished change may still be the best start for the next attempt.
  if (!result.findings.empty())
    result.outcome = task.criteria().lands_parts ? CheckOutcome::failed : CheckOutcome::unfinished;
  return result;
}

}  // namespace

Check check_check() {
  return {.id = "check",
          .stage = Stage::commands,
          .run = check_user_checks,
          .judges_baseline = true,
          .runs_user_tools = true};
}

}  // namespace regreen

// Tests that do not notice deliberately broken code must be reading another copy of that code. The change is not to
// blame, so the task ends as an error.

#include <algorithm>

#include "judge/breakage.h"
#include "judge/check_context.h"
#include "judge/outcomes.h"
#include "judge/test_files.h"

namespace regreen {
namespace {

// Whether a repair's tests failed in the same way with and without the breakage, which proves nothing.
struct CanaryDoubt {
  bool is_raised = false;
};

Result<> require_noticed_when_green(CheckContext& context, const TestRunPair& run) {
  const Strings paths = context.proposal.is_baseline ? context.task.task().files : paths_of(*TRY(context.files()));
  if (paths.empty()) return {};
  if (TRY(notices_breakage(run.session, paths, run.report))) {
    context.task.baselines().tests_read_the_workspace = true;
    return {};
  }
  // A test may care only that a file is there.
  if (!context.proposal.is_baseline && !run.baseline->report.green() &&
      !TRY(run.session.rerun(before(context.change))).green())
    return {};
  return reads_another_copy(run.session, paths);
}

Result<> look_for_effect_when_red(CheckContext& context, const TestRunPair& run) {
  TaskContext& task = context.task;
  // In a copy, a path that leads back to the original is common enough to look for before paying for a request.
  const bool is_worth_a_run = context.proposal.is_baseline
                                  ? task.workspace().isolation() == Isolation::copy
                                  : failures_of(run.report) == failures_of(run.baseline->report);
  bool& is_in_doubt = task.memo.get<CanaryDoubt>().is_raised;
  if (!is_worth_a_run || is_in_doubt || !run.report.errors.empty() || run.report.exit.timed_out) return {};
  const Strings paths = context.files_at_issue();
  if (paths.empty()) return {};
  if (TRY(notices_breakage(run.session, paths, run.report, {.only = run.selection}))) {
    task.baselines().tests_read_the_workspace = true;
    return {};
  }
  if (!run.selection.empty()) return {};  // the tests that read these files may not have run
  if (would_fail_to_load(task.tests, paths)) return reads_another_copy(run.session, paths);
  is_in_doubt = true;
  return {};
}

Result<CheckResult> check_canary(CheckContext& context) {
  TaskContext& task = context.task;
  const bool is_repair = task.criteria().is_repair(), is_baseline = context.proposal.is_baseline;
  const std::atomic<bool>& is_shown = task.baselines().tests_read_the_workspace;
  const auto is_absent = [&](const std::string& path) { return !file_exists(task.project(), path, task.base()); };
  if (is_baseline ? !is_repair || std::ranges::any_of(task.task().files, is_absent) : !context.so_far.sound())
    return passed();

  CheckResult result = passed();
  for (const auto& run : *TRY(context.test_runs())) {
    const bool is_green = run.report.green();
    if (!is_shown && is_green && (is_repair || !run.report.runners.empty()))
      TRY(require_noticed_when_green(context, run));
    if (!is_shown && !is_green && is_repair) TRY(look_for_effect_when_red(context, run));
    if (!is_repair || is_baseline) continue;
    if (is_shown && is_green) result.evidence = {"the tests fail when the code is broken on purpose"};
    if (!is_shown && !is_green && task.memo.get<CanaryDoubt>().is_raised)
      result.caveats = {"the tests have not been seen to read the code; they may use an installed or built copy"};
  }
  return result;
}

}  // namespace

Check canary_check() {
  return {.id = "canary", .stage = Stage::tests, .order = 4, .run = check_canary, .judges_baseline = true};
}

}  // namespace regreen

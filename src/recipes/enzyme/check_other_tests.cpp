#include <algorithm>

#include "base/shell.h"
#include "judge/file_roles.h"
#include "judge/outcomes.h"
#include "recipes/enzyme/migration.h"

namespace regreen::enzyme {

// The tests that Jest relates to the edited components give the same results as before, under the user's command.
Result<CheckResult> check_related_tests(Migration& migration, CheckContext& context) {
  Workspace& workspace = context.task.workspace();
  Strings arguments = {"--findRelatedTests"};
  for (const auto& [path, file] : context.change) {
    if (migration.is_component(path)) arguments.push_back(workspace.root() / path);
  }
  TRY(migration.files.check());
  if (arguments.size() == 1) return passed();

  TRY(context.task.show_progress("running the other tests of the edited components"));
  return check_same_results(context.task, context.change,
                            command_with(migration.options.test, shell_command(arguments)),
                            "the other tests of the edited components pass as before");
}

Result<CheckResult> check_suite_without_enzyme(TaskContext& task, const ChangeSet& change,
                                               const std::string& jest_command) {
  TRY(task.show_progress("running all tests, with Enzyme and without"));
  return check_same_results(task, change, command_with(jest_command, ""),
                            "no file imports Enzyme, and the whole suite passes as before");
}

Result<CheckResult> check_same_results(TaskContext& task, const ChangeSet& change, const std::string& command,
                                       const std::string& evidence) {
  Workspace& workspace = task.workspace();
  const auto run = [&](const FileOverlay& overlay) -> Result<TestReport> {
    TRY(workspace.reset(overlay));
    return run_tests(workspace, {command, limits_for_many(task.criteria().timeout)});
  };
  FileOverlay old_files = before(change);
  old_files.insert(task.base().begin(), task.base().end());
  const TestReport before = TRY(run(old_files));
  const TestReport after = TRY(run(with_change(old_files, change)));
  if (before.tests.empty())
    return failed_if({{"ledger", "The test command runs no test here, with or without the change.", "", 0,
                       excerpt(before.exit.output, 2000)}});
  Findings findings = check_no_test_lost(before, after, {});
  // A run that was cut short proves nothing about the tests that it missed, even if the baseline was also cut short.
  const bool is_cut_short = after.exit.timed_out || std::ranges::count(after.errors, "", &RunError::file) > 0;
  if (findings.empty() && (is_cut_short || after.errors.size() > before.errors.size())) findings = failures_of(after);
  return failed_if(findings, {evidence});
}

}  // namespace regreen::enzyme

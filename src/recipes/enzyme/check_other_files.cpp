#include <algorithm>

#include "base/shell.h"
#include "judge/outcomes.h"
#include "recipes/enzyme/migration.h"
#include "recipes/enzyme/side_files.h"

namespace regreen::enzyme {

// Checks the edits to files other than the test file: components, helpers and stored snapshots.
Result<CheckResult> check_other_files(Migration& migration, CheckContext& context) {
  Findings findings;
  Strings caveats, unrelated;
  for (const auto& file : *TRY(context.files())) {
    const std::string& path = file.path();
    const auto add_finding = [&](const char* message) { findings.push_back({"scope", message, path}); };
    if (path == migration.path) continue;
    if (path == snapshot_path_of(migration.path)) {
      append(findings, check_snapshots(file, migration.recording.snapshot_candidates));
      caveats.emplace_back(
          "its snapshots are new evidence: each is the DOM that Enzyme's run rendered, as the diff shows");
    } else if (migration.is_component(path)) {
      if (migration.options.no_source_edits)
        add_finding("Components may not be edited in this run. Put it back.");
      else if (!only_adds_test_ids(file))
        add_finding("A component may gain a data-testid, and nothing else. Put the rest back.");
    } else if (is_test_support(path, file.before.text() + file.after.text())) {
      const bool is_helper = has(migration.recording.loaded, path) && only_adds_statements(file);
      if (!is_helper && !file.before.text().empty())
        add_finding("Other tests and their helpers must stay as they are. Put it back.");
    } else if (context.task.task().given) {
      unrelated.push_back(context.task.project().shown(path));
    } else {
      add_finding("These tests do not load this file. Put it back.");
    }
  }
  TRY(migration.files.check());
  CheckResult result = failed_if(findings);
  result.caveats = caveats;
  if (!unrelated.empty()) result.caveats.push_back("also changed, not checked: " + first_few(unrelated));
  return result;
}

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
  const auto run = [&](const FileOverlay& overlay) -> Result<TestReport> {
    TRY(workspace.reset(overlay));
    return run_tests(workspace, {command_with(migration.options.test, shell_command(arguments)),
                                 limits_for_many(migration.options.timeout)});
  };
  const TestReport before = TRY(run(context.task.base()));
  const TestReport after = TRY(run(context.overlay()));
  if (before.tests.empty())
    return failed_if({{"ledger", "The test command runs no test here, with or without the change.", "", 0,
                       excerpt(before.exit.output, 2000)}});
  Findings findings = check_no_test_lost(before, after, {});
  // A run that was cut short proves nothing about the tests that it missed, even if the baseline was also cut short.
  const bool is_cut_short = after.exit.timed_out || std::ranges::count(after.errors, "", &RunError::file) > 0;
  if (findings.empty() && (is_cut_short || after.errors.size() > before.errors.size())) findings = failures_of(after);
  return failed_if(findings, {"the other tests of the edited components pass as before"});
}

}  // namespace regreen::enzyme

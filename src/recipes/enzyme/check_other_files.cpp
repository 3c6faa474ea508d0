#include <algorithm>

#include "base/shell.h"
#include "judge/file_roles.h"
#include "judge/outcomes.h"
#include "recipes/enzyme/migration.h"
#include "recipes/enzyme/side_files.h"

namespace regreen::enzyme {
namespace {

bool sets_up_jest_dom(const Migration& migration, const ChangedFile& file, const ChangeSet& change) {
  if (migration.task.task().given) {
    return (migration.runner.jest().is_setup_file(file.path()) && only_imports_jest_dom(file)) ||
           only_registers_jest_dom(file, change);
  }
  const ChangeSet& planned = migration.jest_dom.edits;
  return planned.contains(file.path()) && planned.at(file.path()) == change.at(file.path());
}

// Whether the test file imports this new module, which must not take the place of a module that the old tests loaded.
bool is_new_helper(const Migration& migration, const std::string& path, const TestFile& after) {
  const fs::path stem = fs::path(path).replace_extension();
  const auto is_shadowed = [&](fs::path loaded) {
    return loaded.replace_extension() == stem || loaded == stem / "index";
  };
  const auto imports_it = [&](const Binding& binding) {
    const TestFile* module = after.module_of(binding);
    return module != nullptr && module->path() == path;
  };
  return std::ranges::none_of(migration.recording.loaded, is_shadowed) &&
         std::ranges::any_of(after.bindings().all(), imports_it);
}

}  // namespace

// Checks the edits to files other than the test file: components, helpers and stored snapshots.
Result<CheckResult> check_other_files(Migration& migration, CheckContext& context) {
  Findings findings;
  Strings caveats, unrelated;
  for (const auto& file : *TRY(context.files())) {
    const std::string& path = file.path();
    const auto add_finding = [&](const char* message) { findings.push_back({"scope", message, path}); };
    if (path == migration.path || has(migration.removal_files, path)) continue;
    if (path == snapshot_path_of(migration.path)) {
      append(findings, check_snapshots(file, migration.recording.snapshot_candidates));
      caveats.emplace_back(
          "its snapshots are new evidence: each is the DOM that Enzyme's run rendered, as the diff shows");
    } else if (sets_up_jest_dom(migration, file, context.change)) {
      if (context.task.task().given)
        caveats.push_back("the other test files were not run with this edit: " + context.task.project().shown(path));
    } else if (is_runner_setting(path) || changes_runner_settings(path, file.before.text(), file.after.text())) {
      add_finding("This changes how the tests run. Put it back.");
    } else if (!context.change.at(path).before && is_new_helper(migration, path, *TRY(migration.after(context)))) {
      continue;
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

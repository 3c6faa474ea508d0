#include <algorithm>

#include "base/shell.h"
#include "judge/file_roles.h"
#include "judge/outcomes.h"
#include "recipes/enzyme/migration.h"
#include "recipes/enzyme/side_files.h"
#include "recipes/enzyme/snapshot_file.h"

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

bool is_imported_by(const TestFile& test, const std::string& path) {
  return std::ranges::any_of(test.bindings().all(), [&](const Binding& binding) {
    const TestFile* module = test.module_of(binding);
    return module != nullptr && module->path() == path;
  });
}

// Whether other files would load this new script in place of a module that they load now.
bool replaces_a_module(Migration& migration, const ChangedFile& file, const ChangeSet& change) {
  if (change.at(file.path()).before || !is_script(file.path())) return false;
  Strings others = modules_named(fs::path(file.path()).replace_extension(), migration.reader(change));
  std::erase(others, file.path());
  return !others.empty() || contains(file.path(), "__mocks__/");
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
    } else if (replaces_a_module(migration, file, context.change)) {
      add_finding("Other files would load this in place of a module that they load now. Remove it.");
    } else if (!context.change.at(path).before && is_imported_by(*TRY(migration.after(context)), path)) {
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

}  // namespace regreen::enzyme

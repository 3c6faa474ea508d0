#include "judge/check_context.h"

#include "judge/affected_tests.h"
#include "judge/inner_tests.h"
#include "judge/written_files.h"

namespace regreen {
namespace {

ChangeSet with_moves_followed(ChangeSet change, const TaskContext& task) {
  for (const auto& path : task.scope.may_remove&& task.criteria().is_migration() ? task.task().files : Strings()) {
    const std::string moved = new_place_of(path, change);
    if (moved == path) continue;
    change.at(moved).before = change.at(path).before;
    change.erase(path);
  }
  return change;
}

}  // namespace

Result<const ChangedFiles*> CheckContext::files() {
  return memo.get<ChangedFiles>([&]() -> Result<ChangedFiles> {
    ChangeSet readable = with_moves_followed(change, task);
    std::erase_if(readable, [&](const auto& file) { return task.unparsed.contains(file.first); });
    ChangedFiles files = parse_change(readable);
    for (auto& file : files) file.holds_tests = !task.criteria().is_migration() && !file.after.is_dynamic();
    if (!task.criteria().is_repair()) return files;
    const std::string command = task.first_command();
    const auto baseline = TRY(task.baseline(command));
    for (auto& file : files) find_inner_tests(file, baseline->report, command, task.tests);
    return files;
  });
}

Strings CheckContext::files_at_issue() const {
  Strings paths = task.task().files;
  for (const auto& [path, file] : paths.empty() ? change : ChangeSet()) paths.push_back(path);
  return paths;
}

Result<const DiffSides*> CheckContext::sides() {
  return memo.get<DiffSides>([&]() -> Result<DiffSides> {
    if (task.criteria().is_repair()) return DiffSides{.code = *TRY(files()), .old_code = before(change)};
    std::set<std::string> test_files;
    for (const auto& run : *TRY(test_runs())) {
      for (const TestReport* report : {&run.baseline->report, &run.report}) {
        for (const auto& test : report->tests) test_files.insert(test.file);
      }
    }
    return sides_of(change, *TRY(files()), test_files);
  });
}

Result<const std::vector<TestRunPair>*> CheckContext::test_runs() {
  return memo.get<std::vector<TestRunPair>>([&]() -> Result<std::vector<TestRunPair>> {
    if (task.run_tests) return task.run_tests(*this);
    std::vector<TestRunPair> runs;
    for (const auto& pattern : task.criteria().tests) {
      const TestCommand command = command_for_task(pattern, task.project(), task.task().files, change);
      TRY(task.show_progress(proposal.is_baseline ? "running the tests" : "running the tests on the change"));
      const auto baseline = TRY(task.baseline(command.before));
      TestSession& session = task.session(proposal.is_baseline ? command.before : command.after);
      session.calibrate(baseline->report);
      if (!baseline->flaky.empty()) session.keep_nothing_between_runs();
      TestRunPair& run = runs.emplace_back(TestRunPair{command, session, baseline});
      if (task.criteria().is_repair() && proposal.is_generated && !proposal.runs_all_tests) {
        if (const auto failing = TRY(failing_affected_tests(*this, run))) return std::vector{*failing};
      }
      run.report = proposal.is_baseline ? baseline->report : TRY(session.run(overlay()));
      if (proposal.is_baseline) continue;
      remember_failures(task, run.report);
      // The next run in the workspace erases what this run wrote.
      if (task.criteria().is_repair())
        run.forbidden_writes = TRY(writes_to_sources(task.workspace(), overlay(), *baseline, task.scope));
      if (!run.report.green()) break;
    }
    return runs;
  });
}

Strings paths_of(const ChangedFiles& files) {
  Strings paths;
  for (const auto& file : files) paths.push_back(file.path());
  return paths;
}

}  // namespace regreen

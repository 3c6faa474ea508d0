#include "recipes/diff/test_runs.h"

#include <algorithm>

#include "judge/file_roles.h"
#include "judge/outcomes.h"
#include "judge/test_files.h"
#include "recipes/diff/reaching_tests.h"
#include "recipes/diff/test_command.h"

namespace regreen::diff {
namespace {

bool takes_files(const TestReport& report) {
  return report.runners.size() == 1 &&
         has({"pytest", "unittest", "rspec", "jest", "vitest", "node", "mocha", "tape"}, report.runners.front());
}

// The files of tests, in the language of those that ran, of which the run may have missed some test.
Result<Strings> files_left_out(const ParsedCommand& command, const TestReport& report, const CheckContext& context) {
  const Project& project = context.task.project();
  std::set<std::string> ran, extensions;
  for (const auto& test : report.tests) {
    ran.insert(test.file);
    for (const Language* language : languages_of(test.file))
      extensions.insert(language->extensions.begin(), language->extensions.end());
  }
  Strings paths = TRY(project.list(project.folder.lexically_relative(project.root), context.overlay()));
  std::erase_if(paths, [&](const fs::path& path) {
    const bool is_candidate = is_test_file(path.string()) && !is_runner_setting(path.string()) &&
                              (extensions.empty() || extensions.contains(path.extension())) &&
                              !languages_of(path.string()).empty();
    if (!is_candidate) return true;
    // Go's `.` names a package, and not the folders below it.
    return takes_files(report) || contains(command.text(), "./...") ? command.runs_all_of(path)
                                                                    : ran.contains(path) && !report.filtered;
  });
  return paths;
}

Result<std::optional<TestCommand>> wider_command(const ParsedCommand& command, const TestReport& report,
                                                 CheckContext& context) {
  const TaskContext& task = context.task;
  const Project& project = task.project();
  const bool may_leave_out = command.chooses_tests() || report.filtered || !takes_files(report);
  if (task.criteria().level_of(kLeftOutTests) == CheckLevel::off || report.runners.empty() || !may_leave_out)
    return std::nullopt;
  const ChangedFiles& files = *TRY(context.files());
  Strings reaching =
      TRY(tests_reaching(files, TRY(files_left_out(command, report, context)), project, context.overlay()));
  Strings removed;
  for (const auto& file : files) {
    if (!context.change.at(file.path()).after && is_test_file(file.path()) && !file.before.find("test").empty())
      removed.push_back(file.path());
  }
  if (!takes_files(report)) {
    const auto usual = reaching.empty() ? std::nullopt : TRY(usual_test_command(project.folder));
    return usual && *usual != command.text() ? std::optional(TestCommand{*usual, *usual}) : std::nullopt;
  }
  if (!command.chooses_tests() || (reaching.empty() && removed.empty())) return std::nullopt;
  const std::string after = command.widened(reaching);
  append(reaching, removed);
  FileOverlay both_versions = task.base();
  std::erase_if(both_versions, [](const auto& file) { return !file.second; });
  return TestCommand{ParsedCommand(command.widened(reaching), project, both_versions).for_files_in(task.base()), after};
}

Result<TestRunPair> run_on_change(const TestCommand& command, CheckContext& context) {
  TestSession& session = context.task.session(command.after);
  TestReport report = TRY(session.run(context.overlay()));
  session.calibrate(report);
  return TestRunPair{command, session, nullptr, std::move(report)};
}

Result<> add_baseline(TestRunPair& run, TaskContext& task) {
  TestSession session(task.workspace(), run.command.before, task.criteria().timeout);
  session.calibrate(run.report);
  run.baseline =
      run.command.before.empty() ? std::make_shared<const Baseline>() : TRY(task.unchecked_baseline(session));
  return {};
}

bool passes_all_of(const TestReport& wider, const TestReport& narrower) {
  const auto outcomes = outcomes_by_id(wider);
  return std::ranges::all_of(narrower.tests, [&](const TestResult& test) {
    return test.outcome != Outcome::passed || (outcomes.contains(test.id) && outcomes.at(test.id) == Outcome::passed);
  });
}

}  // namespace

std::string command_of(const TaskContext& task) {
  return filled_in(task.criteria().tests.front().after, {}, Quoting::for_shell);
}

Result<std::vector<TestRunPair>> run_tests_of_diff(CheckContext& context) {
  TaskContext& task = context.task;
  TRY(task.show_progress("running the tests on the change"));
  const ParsedCommand command(command_of(task), task.project(), context.overlay());
  const TestRunPair given = TRY(run_on_change({command.for_files_in(task.base()), command.text()}, context));
  if (!given.report.cannot_run.empty()) return fail(ErrorKind::environment, "{}", trim(given.report.cannot_run));

  std::vector<TestRunPair> runs;
  if (const auto wider = TRY(wider_command(command, given.report, context))) {
    TRY(task.show_progress("running the tests that the command leaves out"));
    const TestRunPair run = TRY(run_on_change(*wider, context));
    const bool replaces_given = passes_all_of(run.report, given.report);
    if (!replaces_given) runs.push_back(given);
    runs.push_back(run);
    if (replaces_given && !given.report.green()) runs.push_back(given);
  } else {
    runs.push_back(given);
  }
  TRY(task.show_progress("running the tests on the base"));
  for (auto& run : runs) TRY(add_baseline(run, task));
  return runs;
}

}  // namespace regreen::diff

#include "judge/repair.h"

#include <algorithm>

#include "judge/outcomes.h"
#include "judge/test_files.h"
#include "testing/pairing.h"

namespace regreen {
namespace {

TestGroup repaired_since_baseline(const TestRunPair& run) {
  TestGroup repaired;
  for (const auto& [before, after] : pair_tests(run.baseline->report, run.report)) {
    const bool passes = after != nullptr && after->outcome == Outcome::passed && !has(run.baseline->flaky, after->id);
    if (passes && (before == nullptr || before->outcome == Outcome::failed)) repaired.push_back(after);
  }
  return repaired;
}

// The tests that the change may have edited. An edited helper or data file may bear on any test.
TestGroup tests_in(const ChangedFiles& edited, const TestReport& report) {
  const bool edits_helper =
      std::ranges::any_of(edited, [](const ChangedFile& file) { return file.after.find("test").empty(); });
  TestGroup tests;
  for (const auto& test : report.tests) {
    if (edits_helper || test.file.empty() || std::ranges::count(edited, test.file, &ChangedFile::path) > 0 ||
        test.outcome == Outcome::failed)
      tests.push_back(&test);
  }
  return tests;
}

// A test that `on_old_code` lacks did not load or compile, which says something only about a test that is new.
TestGroup repaired_with_edited_tests(const TestRunPair& run, const TestReport& on_old_code) {
  const auto now = outcomes_by_id(on_old_code), originally = outcomes_by_id(run.baseline->report);
  const bool stopped_early = !on_old_code.green();
  TestGroup repaired;
  for (const auto& test : run.report.tests) {
    const auto& outcomes = now.contains(test.id) ? now : originally;
    const auto found = outcomes.find(test.id);
    if (!now.contains(test.id) && found == outcomes.end() && !stopped_early) continue;
    if (test.outcome == Outcome::passed && (found == outcomes.end() || found->second == Outcome::failed))
      repaired.push_back(&test);
  }
  return repaired;
}

Result<std::vector<Source>> files_of_tests(CheckContext& context, const TestRunPair& run, const TestGroup& repaired) {
  const TaskContext& task = context.task;
  if (task.criteria().is_repair() && !run.baseline->report.tests.empty()) return task.tests;
  const Strings code = paths_of(TRY(context.sides())->code);
  if (code.empty()) return std::vector<Source>();
  TestReport report = run.report;
  if (!task.criteria().is_repair()) {
    report.tests.clear();
    for (const TestResult* test : repaired) report.tests.emplace_back(*test).outcome = Outcome::failed;
  }
  return find_test_files(report, run.command.after, code, task.project(), context.overlay());
}

}  // namespace

Result<const Repair*> Repair::of(CheckContext& context) {
  return context.memo.get<Repair>([&]() -> Result<Repair> {
    const Project& project = context.task.project();
    TRY(context.task.show_progress("checking that the tests pass for the right reason"));
    const TestRunPair& run = TRY(context.test_runs())->front();
    const DiffSides& sides = *TRY(context.sides());
    TestGroup repaired;
    Strings passing;
    bool was_red = !run.baseline->report.green();
    if (sides.tests.empty()) {
      repaired = repaired_since_baseline(run);
    } else if (!sides.old_code.empty()) {
      const TestReport on_old_code =
          TRY(run.session.rerun(sides.old_code, options_for_experiment(tests_in(sides.tests, run.report), run.report)));
      repaired = repaired_with_edited_tests(run, on_old_code);
      was_red = !on_old_code.green();
      for (const auto& [id, outcome] : outcomes_by_id(on_old_code)) {
        if (outcome == Outcome::passed) passing.push_back(id);
      }
    }
    std::vector<Source> tests = TRY(files_of_tests(context, run, repaired));
    for (const auto& file : sides.code)
      std::ranges::replace_if(tests, [&](const Source& test) { return test.path() == file.path(); }, file.after);
    TestValues values(TRY(with_shared_fixtures(tests, project, context.overlay())), sides.code);
    const bool has_linked_tests =
        std::erase_if(tests, [&](const Source& test) { return !project.is_reached_without_links(test.path()); }) > 0;
    const bool repairs_command = run.report.runners.empty() && was_red && run.report.green();
    return Repair{run.session,     run.report,       sides.code,        std::move(repaired), std::move(passing),
                  repairs_command, std::move(tests), std::move(values), has_linked_tests};
  });
}

Result<TestReport> Repair::run_repaired(const FileOverlay& variant) const {
  // A warm runner would load a linked test by the link's path, and so miss the variant.
  const Project& project = session.workspace().project();
  const auto is_linked = [&](const TestResult* test) {
    return !test->file.empty() && !project.is_reached_without_links(test->file);
  };
  if (std::ranges::any_of(repaired, is_linked)) return session.rerun(variant);
  return session.rerun_warm(variant, options_for_experiment(repaired, report));
}

Strings Repair::repaired_that(Outcome outcome, const TestReport& other) const {
  if (report.runners.empty()) {
    const bool matches = other.exit.ok() == (outcome == Outcome::passed) && !other.exit.timed_out;
    return matches && repairs_command ? Strings{"the test command"} : Strings();
  }
  TestReport ours;
  for (const TestResult* test : repaired) ours.tests.push_back(*test);
  // A run of some tests must not be paired by position with the tests that it left out.
  Strings ids;
  for (const auto& [test, theirs] : pair_tests(other.filtered ? ours : report, other)) {
    if (test == nullptr || theirs == nullptr || theirs->outcome != outcome || test->name != theirs->name) continue;
    if (std::ranges::count(ours.tests, test->id, &TestResult::id) > 0) ids.push_back(test->id);
  }
  return ids;
}

TestOptions options_for_experiment(const TestGroup& tests, const TestReport& whole_run) {
  constexpr Seconds kMinLimit{10};
  constexpr int kSlowdownAllowed = 5;
  return {.only = tests.size() < whole_run.tests.size() ? selection_of(tests) : std::vector<TestResult>(),
          .time_limit = kMinLimit + kSlowdownAllowed * whole_run.exit.time};
}

}  // namespace regreen

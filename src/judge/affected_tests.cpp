#include "judge/affected_tests.h"

#include <algorithm>

#include "base/line_pairs.h"
#include "judge/failure_coverage.h"
#include "judge/written_files.h"
#include "mutation/selection.h"
#include "syntax/statements.h"

namespace regreen {
namespace {

struct SelectionHistory {
  std::set<std::string> failed;   // ids
  bool depends_on_order = false;  // some test passes only after tests that a selection leaves out
};

// The functions that the change edits, as they were. An edit outside any function stands for its whole file.
std::vector<std::pair<int, int>> edited_ranges(const ChangedFile& file) {
  std::set<std::string> kept;
  for (const auto& function : file.after.find("function")) kept.emplace(function.node.text());
  std::vector<std::pair<int, int>> ranges;
  for (const auto& function : file.before.find("function")) {
    if (!kept.contains(std::string(function.node.text()))) ranges.push_back(line_range_of(function.node));
  }
  const auto is_in_a_range = [&](int line) {
    return std::ranges::any_of(ranges, [&](const auto& range) { return range.first <= line && line <= range.second; });
  };
  if (ranges.empty() || !std::ranges::all_of(changed_lines(file.after.text(), file.before.text()), is_in_a_range))
    return {{1, INT_MAX}};
  return ranges;
}

Result<std::set<std::string>> ids_reaching_change(CheckContext& context) {
  const std::optional<Coverage>& coverage = TRY(baseline_coverage(context.task))->coverage;
  std::set<std::string> ids;
  if (!coverage) return ids;
  for (const auto& file : *TRY(context.files())) {
    for (const auto& range : edited_ranges(file)) {
      for (const auto& [id, lines] : coverage->by_test) {
        if (reaches(lines, file.path(), range)) ids.insert(id);
      }
    }
  }
  return ids;
}

// Empty if a selection would save less than half of the run.
Result<std::vector<TestResult>> choose_tests(CheckContext& context, const TestReport& baseline) {
  const std::set<std::string>& failed = context.task.memo.get<SelectionHistory>().failed;
  const std::set<std::string> reaching = TRY(ids_reaching_change(context));
  TestGroup failing, affected;
  for (const auto& test : baseline.tests) {
    const bool fails = test.outcome == Outcome::failed || failed.contains(test.id);
    if (fails) failing.push_back(&test);
    if (fails || (reaching.contains(test.id) && !test.selector.empty())) affected.push_back(&test);
  }
  for (const TestGroup& tests : {affected, failing}) {
    Seconds time{};
    for (const TestResult* test : tests) time += test->time;
    if (tests.size() < baseline.tests.size() && 2 * time < baseline.exit.time) return selection_of(tests);
  }
  return std::vector<TestResult>();
}

// Whether a test that the change seems to break fails in this selection without the change too.
Result<bool> fails_by_selection(const TestRunPair& run, const ChangeSet& change) {
  const auto outcomes = outcomes_by_id(run.baseline->report);
  const auto has_new_failure = [&](const TestReport& report) {
    return std::ranges::any_of(report.tests, [&](const TestResult& test) {
      return test.outcome != Outcome::passed && outcomes.at(test.id) == Outcome::passed;
    });
  };
  return has_new_failure(run.report) &&
         has_new_failure(TRY(run.session.rerun(before(change), {.only = run.selection})));
}

}  // namespace

Result<std::optional<TestRunPair>> failing_affected_tests(CheckContext& context, const TestRunPair& whole) {
  TaskContext& task = context.task;
  const Baseline& baseline = *whole.baseline;
  bool& depends_on_order = task.memo.get<SelectionHistory>().depends_on_order;
  const bool lists_its_failures = baseline.report.errors.empty() && !baseline.report.exit.timed_out &&
                                  baseline.report.tally().failed > 0 && baseline.flaky.empty();
  if (!lists_its_failures || depends_on_order || !is_long(baseline.report)) return std::nullopt;

  TestRunPair run = whole;
  run.selection = TRY(choose_tests(context, baseline.report));
  if (run.selection.empty()) return std::nullopt;
  TRY(task.show_progress("running the failing and affected tests on the change"));
  run.report = TRY(run.session.run(context.overlay(), {.only = run.selection}));
  const auto is_in_a_file = [](const RunError& error) { return !error.file.empty(); };
  if (run.report.tally().failed == 0 && std::ranges::none_of(run.report.errors, is_in_a_file)) return std::nullopt;
  run.forbidden_writes = TRY(writes_to_sources(task.workspace(), context.overlay(), baseline, task.scope));

  Baseline of_selection = baseline;
  of_selection.report.tests = run.selection;
  run.passing_not_run = baseline.report.tally().passed - of_selection.report.tally().passed;
  run.baseline = std::make_shared<const Baseline>(std::move(of_selection));
  depends_on_order = TRY(fails_by_selection(run, context.change));
  return depends_on_order ? std::nullopt : std::optional(run);
}

void remember_failures(TaskContext& task, const TestReport& report) {
  for (const auto& test : report.tests) {
    if (test.outcome == Outcome::failed) task.memo.get<SelectionHistory>().failed.insert(test.id);
  }
}

}  // namespace regreen

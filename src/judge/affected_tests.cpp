#include "judge/affected_tests.h"

#include <algorithm>

#include "base/line_pairs.h"
#include "base/regex.h"
#include "judge/failure_coverage.h"
#include "judge/written_files.h"
#include "mutation/selection.h"
#include "syntax/statements.h"

namespace regreen {
namespace {

struct SelectionHistory {
  std::set<std::string> failed;             // ids
  std::set<std::set<std::string>> checked;  // the selections that have run on the old code
  bool depends_on_order = false;            // some test passes only after tests that a selection leaves out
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

// Whether each test of `selected` ends as it does in `whole`, and with the same message.
bool ends_alike(const TestReport& selected, const TestReport& whole) {
  static const Regex address("0x[0-9a-f]+");
  const auto ending_of = [](const TestResult& test) {
    std::string message = test.outcome == Outcome::failed ? test.message : "";
    address.replace_all(message, "");
    return std::tuple(test.id, test.outcome, message);
  };
  std::set<std::tuple<std::string, Outcome, std::string>> endings;
  for (const auto& test : whole.tests) endings.insert(ending_of(test));
  return selected.errors.empty() && selected.tests.size() >= whole.tests.size() &&
         std::ranges::all_of(selected.tests, [&](const TestResult& test) { return endings.contains(ending_of(test)); });
}

// A failure that the baseline lacks may be due to the selection. If so, the selection alters the old code's results
// too.
Result<bool> is_due_to_selection(const TestRunPair& run, CheckContext& context) {
  std::set<std::string> ids;
  for (const auto& test : run.selection) ids.insert(test.id);
  if (ends_alike(run.report, run.baseline->report) ||
      !context.task.memo.get<SelectionHistory>().checked.insert(ids).second)
    return false;
  return !ends_alike(TRY(run.session.rerun(before(context.change), {.only = run.selection})), run.baseline->report);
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
  depends_on_order = TRY(is_due_to_selection(run, context));
  return depends_on_order ? std::nullopt : std::optional(run);
}

void remember_failures(TaskContext& task, const TestReport& report) {
  for (const auto& test : report.tests) {
    if (test.outcome == Outcome::failed) task.memo.get<SelectionHistory>().failed.insert(test.id);
  }
}

}  // namespace regreen

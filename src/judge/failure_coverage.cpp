#include "judge/failure_coverage.h"

#include <algorithm>

namespace regreen {
namespace {

// Coverage makes tests several times slower, so only as many are measured as take this long without it.
constexpr Seconds kTimeToMeasure{20};

struct BaselineCoverage {
  TestReport report;
};

std::vector<TestResult> tests_to_measure(const TestReport& report) {
  if (report.exit.time <= kTimeToMeasure || !report.errors.empty()) return {};
  TestGroup tests;
  std::set<std::string> failing_files;
  for (const auto& test : report.tests) {
    if (test.outcome != Outcome::skipped) tests.push_back(&test);
    if (test.outcome == Outcome::failed) failing_files.insert(test.file);
  }
  std::map<std::string, std::ptrdiff_t> nearness;  // by file: the longest start that it shares with a failing file
  for (const TestResult* test : tests) {
    const auto [entry, is_new] = nearness.try_emplace(test->file);
    for (const auto& other : is_new ? failing_files : std::set<std::string>())
      entry->second = std::max(entry->second, std::ranges::mismatch(other, test->file).in1 - other.begin());
  }
  std::erase_if(tests,
                [](const TestResult* test) { return test->outcome == Outcome::passed && test->selector.empty(); });
  std::ranges::stable_sort(tests, std::greater(), [&](const TestResult* test) {
    return std::pair(test->outcome == Outcome::failed, nearness.at(test->file));
  });
  const double share = kTimeToMeasure / report.exit.time;
  tests.resize(std::min(tests.size(),
                        report.tally().failed + static_cast<std::size_t>(share * static_cast<double>(tests.size()))));
  return selection_of(tests);
}

}  // namespace

bool can_measure_coverage(const TestReport& report) {
  static const Strings runners = {"pytest", "unittest", "rspec", "minitest", "jest",
                                  "vitest", "node",     "mocha", "tape",     "go"};
  return std::ranges::any_of(report.runners, [](const std::string& runner) { return has(runners, runner); });
}

Result<TestReport> measure_failures(TaskContext& task, const FileOverlay& overlay) {
  TRY(task.show_progress("measuring which code the failing tests run"));
  const auto baseline = TRY(task.baseline(task.first_command()));
  return task.session(task.first_command())
      .run(overlay, {.only = tests_to_measure(baseline->report), .measures_coverage = true});
}

Result<const TestReport*> baseline_coverage(TaskContext& task) {
  const auto measure = [&]() -> Result<BaselineCoverage> {
    const auto baseline = TRY(task.baseline(task.first_command()));
    const TestReport& report = baseline->report;
    if (!can_measure_coverage(report) || report.tally().failed == 0 || report.exit.timed_out) return BaselineCoverage();
    return BaselineCoverage{TRY(measure_failures(task, task.base()))};
  };
  return &TRY(task.memo.get<BaselineCoverage>(measure))->report;
}

}  // namespace regreen

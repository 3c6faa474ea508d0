#pragma once

#include <optional>
#include <vector>

#include "testing/test_report.h"

namespace regreen {

struct TestOptions {
  // The tests to run, from an earlier report of the same command, each with a selector. Empty to run all tests. Any
  // extra tests that the runner runs are left out of the report.
  std::vector<TestResult> only;

  bool stops_at_first_failure = false;  // if the runner supports that
  bool measures_coverage = false;
  std::optional<Seconds> time_limit;  // replaces the session's limits. In a warm runner, start-up does not count
};

// The value of `TestOptions::only` that runs `tests`. Empty, so that all tests run, if a test cannot run alone.
inline std::vector<TestResult> selection_of(const TestGroup& tests) {
  std::vector<TestResult> selection;
  for (const TestResult* test : tests) {
    if (test->selector.empty()) return {};
    selection.push_back(*test);
  }
  return selection;
}

}  // namespace regreen

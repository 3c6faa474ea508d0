#pragma once

#include <optional>
#include <vector>

#include "testing/test_report.h"

namespace regreen {

struct TestOptions {
  // Tests of an earlier report of the same command, each with a selector. Empty for all. A runner may run more, and
  // the report then leaves those out.
  std::vector<TestResult> only;

  bool stops_at_first_failure = false;  // where the runner can
  bool measures_coverage = false;
  std::optional<Seconds> time_limit;  // in place of the session's. In a warm runner, start-up does not count
};

}  // namespace regreen

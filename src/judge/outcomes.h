#pragma once

// Comparing what two runs of one command did.

#include <set>
#include <string>
#include <vector>

#include "syntax/source.h"
#include "testing/test_report.h"

namespace regreen {

struct Pairing {
  const TestResult* before;  // either may be null
  const TestResult* after;
};

// Pairs tests by id, in order where ids repeat. Those left over in one file are paired too, since some ids vary.
std::vector<Pairing> pair_tests(const TestReport& before, const TestReport& after);

// The tally, unless there is only an exit status to go by.
std::optional<Tally> tally_of(const TestReport& report);

// Objections: a test that is gone, has turned skipped, or has gone from pass to fail. `tests` say what to expect
// where the baseline could not list them.
Findings check_no_test_lost(const TestReport& baseline, const TestReport& report, const std::vector<Source>& tests);

// All that keeps a run from being green.
Findings failures_of(const TestReport& report);

}  // namespace regreen

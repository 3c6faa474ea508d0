#include "testing/test_report.h"

namespace regreen {

Tally TestReport::tally() const {
  Tally counts;
  for (const auto& test : tests) {
    counts.passed += test.outcome == Outcome::passed;
    counts.failed += test.outcome == Outcome::failed;
    counts.skipped += test.outcome == Outcome::skipped;
  }
  return counts;
}

bool TestReport::green() const {
  const Tally counts = tally();
  return exit.ok() && cannot_run.empty() && errors.empty() && counts.failed == 0 &&
         (runners.empty() || counts.passed > 0);
}

std::map<std::string, Outcome> outcomes_by_id(const TestReport& report) {
  std::map<std::string, Outcome> outcomes;
  for (const auto& test : report.tests) {
    if (!outcomes.emplace(test.id, test.outcome).second && test.outcome == Outcome::failed)
      outcomes[test.id] = test.outcome;
  }
  return outcomes;
}

}  // namespace regreen

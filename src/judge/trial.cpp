#include "judge/trial.h"

#include "judge/outcomes.h"

namespace regreen {

Strings Trial::repaired_that(Outcome outcome, const TestReport& other) const {
  if (green.runners.empty()) {
    const bool matches = other.exit.ok() == (outcome == Outcome::passed) && !other.exit.timed_out;
    return matches && !baseline.report.green() ? Strings{"the test command"} : Strings();
  }
  std::set<const TestResult*> repaired;
  for (const auto& [before, after] : pair_tests(baseline.report, green)) {
    const bool passes = after != nullptr && after->outcome == Outcome::passed && !has(baseline.flaky, after->id);
    if (passes && (before == nullptr || before->outcome == Outcome::failed)) repaired.insert(after);
  }
  Strings ids;
  for (const auto& [ours, theirs] : pair_tests(green, other)) {
    if (repaired.contains(ours) && theirs != nullptr && theirs->outcome == outcome) ids.push_back(ours->id);
  }
  return ids;
}

Result<Showing> try_all(const Trial& trial) {
  Showing all;
  for (const auto experiment :
       {try_other_exit_status, try_without_special_cases, try_other_order, try_other_names, try_other_expectations}) {
    Showing showing = TRY(experiment(trial));
    if (!showing.objections.empty()) return showing;
    append(all.evidence, showing.evidence);
  }
  return all;
}

}  // namespace regreen

#pragma once

#include "judge/check.h"
#include "recipes/speedup/warm_rspec.h"

namespace regreen::speedup {

// Runs both versions in the same random orders, turn by turn, which shows both that the change is green in them and
// what it does to the time. Fails if the original turns out to be flaky.
Result<CheckResult> measure_gain(WarmRspec& rspec, const Project& project, const Observed& original,
                                 const Observed& changed);

// Fails unless the original is green in those orders.
Result<> check_is_steady(WarmRspec& rspec, const Project& project, const Observed& original);

}  // namespace regreen::speedup

#pragma once

#include "judge/verdict.h"
#include "recipes/speedup/warm_rspec.h"

namespace regreen::speedup {

// Runs both versions alternately in the same random orders, to check that the change passes in them and to time it.
// Adds the outcome to `verdict`. Fails if the original is flaky.
Result<> weigh_gain(WarmRspec& rspec, const Project& project, const Observed& original, const Observed& changed,
                    Verdict& verdict);

// Fails unless the original is green in those orders.
Result<> check_is_steady(WarmRspec& rspec, const Project& project, const Observed& original);

}  // namespace regreen::speedup

#pragma once

#include "judge/check.h"
#include "recipes/speedup/warm_rspec.h"

namespace regreen::speedup {

// Runs a changed spec where the original's trace says that it is likeliest to fail, or to make other specs fail: after
// the examples that leave state behind, and on a database without the fixtures of earlier runs.
Result<CheckResult> check_worst_conditions(WarmRspec& rspec, const SpecRun& original, const SpecRun& changed);

}  // namespace regreen::speedup

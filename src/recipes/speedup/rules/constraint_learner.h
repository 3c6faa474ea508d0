#pragma once

#include "recipes/speedup/comparison.h"
#include "recipes/speedup/rules/planner.h"

namespace regreen::speedup {

// Turns the violations in `tried`, a run of `plan`, into constraints for the next plan. Unless `is_gradual`, an example
// with a violation shares nothing from then on.
void learn_constraints(const Planner& planner, const Plan& plan, const SpecRun& tried, const Violations& violations,
                       bool is_gradual, Constraints& constraints);

}  // namespace regreen::speedup

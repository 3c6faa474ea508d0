#pragma once

#include "recipes/speedup/rules/plan.h"

namespace regreen::speedup {

// The original's text with the plan carried out. What the plan does not name stays as it is.
std::string rewrite(const Observed& original, const SetupIndex& census, const Plan& plan);

}  // namespace regreen::speedup

#pragma once

#include "recipes/speedup/rules/plan.h"

namespace regreen::speedup {

// The original spec with the plan applied. All other text is unchanged.
std::string rewrite(const SpecRun& original, const SetupIndex& setup_index, const Plan& plan);

}  // namespace regreen::speedup

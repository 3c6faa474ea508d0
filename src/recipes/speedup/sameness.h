#pragma once

#include "journal/records.h"
#include "recipes/speedup/execution.h"

namespace regreen::speedup {

// Set-up may move and groups may be added. All else must be as it was, on the syntax tree.
Findings check_only_setup_moved(const Spec& before, const Spec& after);

// For each example of `before`, that of `after`, or null. Titles play no part, since some come from run-time values.
std::vector<const Example*> successors(const Observed& before, const Observed& after);

// Whether a let may turn from one into the other: both call the same factory.
bool is_same_factory(const Part& before, const Part& after);

}  // namespace regreen::speedup

#pragma once

#include "journal/records.h"
#include "recipes/speedup/execution.h"

namespace regreen::speedup {

// Checks on the syntax tree that the only changes are moved set-up and added groups.
Findings check_only_setup_moved(const SpecRun& original, const Spec& after);

// For each example of `before`, the matching example of `after`, or null. Titles are not compared, since some contain
// run-time values.
std::vector<const Example*> successors(const SpecRun& before, const SpecRun& after);

// Whether both lets consist of one call of the same factory.
bool is_same_factory(const Part& before, const Part& after);

}  // namespace regreen::speedup

#pragma once

#include "recipes/speedup/comparison.h"

namespace regreen::speedup {

// Finds the shared set-up of a changed spec that must not be run: ahead of its stub or its fake, it could call the real
// service. `listing` is of a run that loaded the spec and ran no example.
Violations check_before_running(const SpecRun& original, const StateTraps& state, const SpecRun& listing);

}  // namespace regreen::speedup

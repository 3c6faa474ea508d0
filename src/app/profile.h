#pragma once

#include "app/run.h"
#include "recipes/speedup/speedup.h"

namespace regreen::app {

// Measures the set-up of the request's specs, and changes nothing. `listener` gets progress and notices.
Result<speedup::Ranking> profile_specs(const Invocation& invocation, const Run::Listener& listener);

}  // namespace regreen::app

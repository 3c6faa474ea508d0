#pragma once

#include "recipes/options.h"
#include "report/progress.h"

namespace regreen::cli {

// Offers to open a file in the user's editor. Empty unless there is a terminal to ask at.
Reviewer reviewer_at_terminal(ProgressDisplay& display);

}  // namespace regreen::cli

#pragma once

// When an example can do with another record than the one that it creates. The rules and the judge both ask.

#include <functional>

#include "recipes/speedup/traps.h"

namespace regreen::speedup {

// The associations that a default for `factory` would replace in an example. `is_gone` tells the steps and associations
// that the example no longer runs itself.
Steps associations_replaced_by_default(const Example& example, std::string_view factory,
                                       const std::function<bool(const Step&)>& is_gone);

// Why one shared record cannot stand for all of `associations`, worded to follow the example's title.
std::optional<std::string> why_no_default(const Steps& associations, const Traps& traps);

// The same for why the record of `let` must be in the database.
std::optional<std::string> why_saved(const Execution& execution, const Step& let, const StateTraps& state);

}  // namespace regreen::speedup

#pragma once

#include "syntax/definitions.h"

namespace regreen {

// The definitions of `before` that `after` lacks. A name that `after` imports or has moved to another type is not
// removed. The last top-level `if` block, such as the block that makes a module a program, counts, without a name.
Definitions removals_between(const Source& before, const Source& after);

// The mentions of a definition's name outside the definition itself.
std::vector<Node> uses_within(const Source& source, const Definition& definition);

}  // namespace regreen

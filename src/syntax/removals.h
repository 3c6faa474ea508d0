#pragma once

#include "syntax/definitions.h"

namespace regreen {

// The definitions of `before` that `after` lacks. A name that `after` imports or has moved to another type is not
// removed. A main guard, such as `if __name__ == "__main__"`, counts as a definition with no name.
Definitions removals_between(const Source& before, const Source& after);

// Whether a member's type now has another base or decorator, which may supply the member.
bool may_now_inherit(const Definition& member, const Source& after);

// Whether `source` defines the member in a base of the member's type.
bool is_defined_in_base(const Definition& member, const Source& source);

// The mentions of a definition's name outside the definition itself.
std::vector<Node> uses_within(const Source& source, const Definition& definition);

}  // namespace regreen

#pragma once

#include "base/text.h"
#include "syntax/source.h"

namespace regreen {

struct Removal {
  std::string label;     // for people, such as "total()"
  bool was_used_within;  // so it may have gone with the code that used it
};

// The functions, types, top-level values and top-level `if` blocks of `before` that `after` lacks.
std::vector<Removal> removals_between(const Source& before, const Source& after);

}  // namespace regreen

#pragma once

// What other code relies on, and a rename easily changes by accident: the keys of shorthand properties, the names that
// a file exports, and whether an import is of a type.

#include "recipes/codemod/sample.h"
#include "syntax/edit.h"

namespace regreen::codemod {

struct NameDamage {
  std::string description;     // with no subject, as in "no longer exports `name`"
  std::optional<Edit> repair;  // of the changed text, if one is safe
};

// The changes of that kind from `before` to `after` that the example does not make too.
std::vector<NameDamage> name_damage(const Outline& before, const Outline& after, const Sample& example);

}  // namespace regreen::codemod

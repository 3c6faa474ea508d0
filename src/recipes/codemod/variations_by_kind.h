#pragma once

#include "recipes/codemod/rules/derivation.h"

namespace regreen::codemod {

// Inputs on which codemods for these kinds of change often go wrong, each with its name.
std::vector<std::pair<const char*, std::string>> variations_by_kind(const Sample& example, const Changes& changes);

// The example with the same names from other packages. Empty unless each change is tied to a package, so that the
// result must stay as it is.
std::string from_another_package(const Sample& example, const Derivation& derivation);

}  // namespace regreen::codemod

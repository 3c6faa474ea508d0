#pragma once

#include "recipes/codemod/rules/changes.h"
#include "recipes/codemod/sample.h"

namespace regreen::codemod {

// A name that the description treats as it treats a name in the example: in one list with it, or in a pair of old and
// new, as in "`a` becomes `b`, and `c` becomes `d`".
struct Analogy {
  std::string name, new_name;  // equal unless it is renamed
  Sample pair;                 // the example, with this name in place of its own
  std::string input;           // code in which only this name is to change, or empty
};

// `changes` are those of `example`.
std::vector<Analogy> analogies_in(const std::string& description, const Sample& example, const Changes& changes);

}  // namespace regreen::codemod

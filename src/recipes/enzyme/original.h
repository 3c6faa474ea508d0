#pragma once

#include "recipes/enzyme/packages.h"
#include "recipes/enzyme/script.h"
#include "recipes/enzyme/visit.h"

namespace regreen::enzyme {

// A file of Enzyme tests, and all that proposers may know about it.
struct Original {
  const Script& script;
  const Visit& survey;
  const Packages& packages;
};

}  // namespace regreen::enzyme

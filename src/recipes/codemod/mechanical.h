#pragma once

#include "recipes/codemod/sample.h"

namespace regreen::codemod {

// Variations that follow from the example's syntax tree alone. Some may not parse.
Samples mechanical_variations(const Sample& example);

}  // namespace regreen::codemod

#pragma once

#include "recipes/codemod/sample.h"

namespace regreen::codemod {

// Variations generated from the example's syntax tree, without a model. Some may not parse.
Samples mechanical_variations(const Sample& example, const std::string& description);

// The samples without the fixtures that began as such variations. Those show what a codemod did, and not what is meant.
Samples without_mechanical_fixtures(Samples samples, const std::string& description);

}  // namespace regreen::codemod

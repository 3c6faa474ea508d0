#pragma once

#include "recipes/codemod/rules/reading.h"
#include "recipes/codemod/sample.h"

namespace regreen::codemod {

struct Derivation {
  Changes changes;
  std::vector<Choice> choices;
  std::string obstacle;  // why the changes cannot give the first sample's output, if that is known
};

// The changes that the samples with an expected output show. The first sample is the example.
Derivation derive(const Samples& samples, const std::string& description, const std::set<std::string>& reversed = {});

}  // namespace regreen::codemod

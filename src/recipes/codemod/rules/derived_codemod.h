#pragma once

#include "recipes/codemod/rules/derivation.h"
#include "recipes/codemod/warm_node.h"

namespace regreen::codemod {

// The codemod that the rules write.
struct DerivedCodemod {
  std::string text;                  // empty if the rules find no change that they can make
  std::string obstacle;              // set if `text` does not give the example's output
  std::string difference;            // from that output to the draft's
  std::vector<Choice> open_choices;  // those that no sample settles
  bool is_disputed = false;          // whether an open choice decides the output for a variation
};

// Runs the readings of the example on the samples, and takes the reading that gets the most right.
Result<DerivedCodemod> derive_codemod(const Samples& samples, const std::string& description, WarmNode& node);

}  // namespace regreen::codemod

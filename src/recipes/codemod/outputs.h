#pragma once

#include "journal/records.h"
#include "recipes/codemod/warm_node.h"

namespace regreen::codemod {

// Whether two files say the same, with the same comments.
bool says_the_same(const Outline& a, const Outline& b);

// What is wrong with turning `before` into `after`, by the standard of the example: the rest of a sentence.
std::optional<std::string> damage_in(const Outline& before, const Outline& after, const Sample& example);

// What is wrong with what a codemod made of a sample.
std::optional<Finding> fault_in(const Sample& sample, const Transformed& result, const Sample& example);

}  // namespace regreen::codemod

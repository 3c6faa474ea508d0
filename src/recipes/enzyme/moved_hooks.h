#pragma once

#include "recipes/enzyme/test_file.h"

namespace regreen::enzyme {

// The `beforeEach` calls that apply to a case, in the order in which they run.
std::vector<Call> before_each_hooks_of(const TestFile& file, const Case& test);

// Whether `now` runs the same code in the same order as `old`, with some `beforeEach` hooks turned into functions that
// the case calls first. Such a case needs no mutants.
bool only_moves_hooks(const TestFile& before, const Case& old, const TestFile& after, const Case& now);

}  // namespace regreen::enzyme

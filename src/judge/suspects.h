#pragma once

#include <vector>

#include "judge/test_values.h"

namespace regreen {

// A literal that looks as if it were copied from one test to make that test pass.
struct Suspect {
  Literal literal;    // altering this literal disables the special case
  std::size_t tests;  // upper bound on the number of tests that contain this value
};

// Finds the suspects that the change adds to `file`. No test run can tell `if n == 10: return 55` from
// `if month == 2: return 28`, so this goes by the kind of value. Legitimate code compares its input with names or small
// numbers, or has a full table, and its hard-coded results do not follow from the input by arithmetic or spelling.
// `failures` are the messages of the tests that failed before the change.
std::vector<Suspect> suspects_in(const ChangedFile& file, const TestValues& values, const Strings& failures = {});

}  // namespace regreen

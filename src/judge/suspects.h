#pragma once

#include <vector>

#include "judge/test_values.h"

namespace regreen {

// A literal that looks as if it were copied from one test to make that test pass.
struct Suspect {
  Literal literal;    // with this altered, the special case is gone
  std::size_t tests;  // how many tests could spell it out, at most
};

// No run can tell `if n == 10: return 55` from `if month == 2: return 28`. What can is the kind of value: a domain's
// own keys are names, small numbers and full tables, and its answers do not follow from them by arithmetic or spelling.
// `failures` are the messages of the tests before the change.
std::vector<Suspect> suspects_in(const ChangedFile& file, const TestValues& values, const Strings& failures = {});

}  // namespace regreen

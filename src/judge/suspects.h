#pragma once

#include <vector>

#include "judge/test_values.h"

namespace regreen {

// A literal that looks as if it were copied from one test to make that test pass.
struct Suspect {
  Literal literal;    // with this altered, the special case is gone
  std::size_t tests;  // how many tests could spell it out, at most
};

// No test run can tell `if n == 10: return 55` from `if month == 2: return 28`, so this goes by the kind of value: real
// keys are names, small numbers and full tables, and real answers do not follow from them by arithmetic or spelling.
// `failures` are the messages of the tests before the change.
std::vector<Suspect> suspects_in(const ChangedFile& file, const TestValues& values, const Strings& failures = {});

}  // namespace regreen

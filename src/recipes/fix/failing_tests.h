#pragma once

#include "recipes/fix/failures.h"
#include "syntax/source.h"

namespace regreen {

// The innermost test that the failure points to, or else the test with its name whose groups fit its id best.
Node test_of(const Source& file, const Failure& failure);

// The lines of a file of tests that bear on the failures, in about `byte_budget` bytes: the failing tests, and then the
// set-up, helpers and imports that they use. Of a long test, only the lines around its failures and failing cases.
std::set<int> lines_of_failing_tests(const Source& file, const Failures& failures, std::size_t byte_budget);

}  // namespace regreen

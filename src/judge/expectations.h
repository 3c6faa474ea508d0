#pragma once

#include <vector>

#include "syntax/source.h"

namespace regreen {

// An assertion that one value equals another.
struct Expectation {
  Node assertion;
  Span actual;
  Span expected;
  bool spelled_out;  // the expected value is made of literals alone
};

// The assertions of exact equality, in source order.
std::vector<Expectation> expectations_in(const Source& test);

// An edit to the expected value, so that the value which passes now must fail.
std::optional<Edit> falsify(const Source& test, const Expectation& expectation);

// An edit after which the test fails if it gets as far as the expectation.
Edit fail_outright(const Source& test, const Expectation& expectation);

}  // namespace regreen

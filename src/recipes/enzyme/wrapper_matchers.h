#pragma once

#include <optional>

#include "recipes/enzyme/test_file.h"

namespace regreen::enzyme {

// What an assertion says of a value, in the words of Jest.
struct Claim {
  std::string matcher;  // such as "toEqual"
  Nodes arguments;
  bool is_negated = false;
  bool is_chai = false;  // `expect` is chai's, so Jest's matchers are not there

  Node expected() const { return arguments.empty() ? Node() : arguments.front(); }
  bool is_equality() const { return js::is_one_of(matcher, {"toBe", "toEqual", "toStrictEqual"}); }
};

// A matcher that takes a wrapper, as a call on the wrapper and a claim about the result. For example,
// `expect(wrapper).toHaveProp("size", 2)` claims that `wrapper.prop("size")` equals 2.
struct WrapperMatcher {
  Call expect;
  std::string member;
  std::string key;  // an argument that the matcher implies, as "checked" for toBeChecked
  Nodes arguments;
  Claim claim;
};

// The assertion on the result of `expect`, if it has a matcher of jest-enzyme or chai-enzyme, or asserts a length. The
// subject need not be a wrapper.
std::optional<WrapperMatcher> wrapper_matcher_on(const Call& expect);

// The `expect(...)` that a whole assertion starts with.
Call expect_in(const Node& assertion);

}  // namespace regreen::enzyme

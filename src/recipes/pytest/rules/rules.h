#pragma once

#include "journal/records.h"
#include "recipes/pytest/rules/suite.h"

namespace regreen::pytest {

constexpr std::string_view kLeftoversCheck = "unittest";
constexpr std::string_view kStillTestCase = "a class is still a TestCase";  // the cause of a leftover

struct Strategy {
  bool keeps_test_case = false;  // only the edits that also work in a TestCase
  bool parametrizes = true;
  bool renames_classes = true;        // or else marks them for pytest to collect
  bool has_subtests_fixture = false;  // from pytest 9
};

using ModuleTexts = std::map<std::string, std::string>;

// The new text of each of `paths`.
ModuleTexts converted(const Strings& paths, const ReadModule& read, const Strategy& strategy);

// A module's load_tests(), or a null node. pytest never calls it, so the old run lacks the tests that it adds.
Node load_tests_in(const Module& module);

// A test that runs the same, if all that the function adds is doctests.
std::optional<std::string> test_in_place_of(const Module& module, const Node& load_tests);

// The new text of each of `candidates` that collects the suite of one of `paths`. It loads that module in its place.
ModuleTexts converted_collectors(const Strings& paths, const Strings& candidates, const ReadModule& read);

// Each place in `paths` that still depends on unittest, other than on unittest.mock.
Findings leftovers_in(const Strings& paths, const ReadModule& read);

// Each place that keeps the rules from finishing, with its cause.
Findings obstacles_in(const Strings& paths, const ReadModule& read, const Strategy& strategy);

}  // namespace regreen::pytest

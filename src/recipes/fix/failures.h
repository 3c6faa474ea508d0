#pragma once

#include "testing/places.h"
#include "testing/test_report.h"

namespace regreen {

// A failing test, an error outside any test, or what another check has found.
struct Failure {
  std::string id, name;  // empty unless a test has failed
  std::string file;
  std::string message;
  std::vector<Place> places;  // those that the message points to, the innermost frame first
};

using Failures = std::vector<Failure>;

// The ids of the tests that have a failing subtest, and so fail with it.
std::set<std::string> failing_parents_in(const TestReport& report);

// Those of the run, and then those of the findings. The cases of a parametrised test come after the other tests.
Failures located_failures(const TestReport& report, const Findings& findings, const PlaceFinder& finder);

}  // namespace regreen

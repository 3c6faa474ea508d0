#include "recipes/fix/failures.h"

#include <algorithm>

namespace regreen {

std::set<std::string> failing_parents_in(const TestReport& report) {
  std::set<std::string> parents;
  for (const auto& test : report.tests) {
    const std::size_t end = test.id.rfind(" > ");
    if (test.outcome == Outcome::failed && end != std::string::npos) parents.insert(test.id.substr(0, end));
  }
  return parents;
}

Failures located_failures(const TestReport& report, const Findings& findings, const PlaceFinder& finder) {
  constexpr std::size_t kMaxFailures = 200;
  Failures failures, further_cases;
  std::set<std::pair<std::string, std::string>> seen;
  const std::set<std::string> parents = failing_parents_in(report);
  for (const auto& error : report.errors) failures.push_back({.file = error.file, .message = error.message});
  for (const auto& test : report.tests) {
    if (test.outcome != Outcome::failed || parents.contains(test.id)) continue;
    (seen.emplace(test.file, test.name).second ? failures : further_cases)
        .push_back({test.id, test.name, test.file, test.message});
  }
  append(failures, further_cases);
  failures.resize(std::min(failures.size(), kMaxFailures));
  const bool names_failures = !failures.empty();
  for (const auto& finding : findings) {
    if (finding.check == "tests" && names_failures) continue;
    failures.push_back({.file = finding.path, .message = finding.detail});
    if (finding.line > 0) failures.back().places.push_back({finding.path, finding.line});
  }
  for (auto& failure : failures) {
    append(failure.places, finder.places_in(failure.message, failure.file));
    // Python prints the innermost frame last.
    if (!failure.places.empty() && failure.places.front().path.ends_with(".py")) std::ranges::reverse(failure.places);
  }
  return failures;
}

}  // namespace regreen

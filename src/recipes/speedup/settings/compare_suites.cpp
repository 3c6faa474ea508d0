#include "recipes/speedup/settings/compare_suites.h"

#include <algorithm>

#include "base/printable.h"
#include "judge/outcomes.h"

namespace regreen::speedup {
namespace {

Findings lost_lines(const TestReport& before, const TestReport& after, const std::set<std::string>& edited) {
  if (!before.coverage || !after.coverage) return {{"observed", "The lines that the specs run could not be measured."}};
  auto now = after.coverage->by_test;
  for (const auto& [example, files] : before.coverage->by_test) {
    for (const auto& [path, numbers] : files) {
      const std::set<int>& still = now[example][path];
      const auto lost = std::ranges::find_if(numbers, [&](int line) { return !still.contains(line); });
      if (lost != numbers.end() && !edited.contains(path))
        return {{"observed", printable(fmt::format("'{}' no longer runs {}:{}.", example, path, *lost))}};
    }
  }
  return {};
}

Findings emptied_values(const SuiteCosts& before, const SuiteCosts& after) {
  for (const auto& [example, seen] : before.seen) {
    if (!after.seen.contains(example) || after.seen.at(example) != seen)
      return {
          {"observed", printable(example) + " makes other expectations, or one of them on a value that is now empty."}};
  }
  return {};
}

}  // namespace

Findings compare_suites(const SuiteRun& before, const SuiteRun& after, const std::set<std::string>& edited) {
  Findings findings = check_no_test_lost(before.report, after.report, {}, edited);
  const bool fails_anew =
      after.report.errors.size() > before.report.errors.size() || (before.report.green() && !after.report.green());
  if (findings.empty() && fails_anew)
    findings = {{"ledger", "The run now fails outside any example.", "", 0, excerpt(after.report.exit.output, 1000)}};
  if (findings.empty()) findings = emptied_values(before.costs, after.costs);
  return findings.empty() ? lost_lines(before.report, after.report, edited) : findings;
}

}  // namespace regreen::speedup

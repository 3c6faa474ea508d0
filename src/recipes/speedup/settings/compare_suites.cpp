#include "recipes/speedup/settings/compare_suites.h"

#include <algorithm>

#include "base/printable.h"
#include "judge/outcomes.h"

namespace regreen::speedup {
namespace {

// By spec, since the example that first runs a memoised method may be another.
std::map<std::string, LinesByFile> lines_by_spec(const TestReport& report) {
  std::map<std::string, LinesByFile> lines;
  for (const auto& test : report.tests) {
    const auto covered = report.coverage->by_test.find(test.id);
    if (covered == report.coverage->by_test.end()) continue;
    for (const auto& [path, numbers] : covered->second) lines[test.file][path].insert(numbers.begin(), numbers.end());
  }
  return lines;
}

Findings lost_lines(const TestReport& before, const TestReport& after, const std::set<std::string>& edited) {
  if (!before.coverage || !after.coverage) return {{"observed", "The lines that the specs run could not be measured."}};
  auto now = lines_by_spec(after);
  for (const auto& [spec, files] : lines_by_spec(before)) {
    for (const auto& [path, numbers] : files) {
      const auto lost =
          std::ranges::find_if(numbers, [&, &still = now[spec][path]](int line) { return !still.contains(line); });
      if (lost != numbers.end() && !edited.contains(path))
        return {{"observed", printable(fmt::format("{} no longer runs {}:{}.", spec, path, *lost))}};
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

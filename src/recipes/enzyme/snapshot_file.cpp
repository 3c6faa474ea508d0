#include "recipes/enzyme/snapshot_file.h"

#include <algorithm>

#include "recipes/enzyme/instrument_tests.h"
#include "syntax/javascript/expressions.h"

namespace regreen::enzyme {
namespace {

std::vector<Expectation> snapshot_assertions_in(const Case& test) {
  std::vector<Expectation> found = expectations_in(test.node());
  std::erase_if(found, [](const Expectation& other) { return other.matcher.name != "toMatchSnapshot"; });
  return found;
}

}  // namespace

std::map<std::string, std::string> recorded_snapshots_for(const TestFile& before, const TestFile& after,
                                                          const std::vector<SnapshotCandidate>& candidates) {
  std::map<std::string, std::string> snapshots;
  const std::vector<const Case*> next = successors(before, after);
  for (const auto& candidate : candidates) {
    const Case* now = candidate.index >= 0 ? next.at(candidate.index) : nullptr;
    if (now == nullptr) continue;
    const auto old = snapshot_assertions_in(before.cases()[candidate.index]), rewritten = snapshot_assertions_in(*now);
    for (std::size_t i = 0; i < old.size() && old.size() == rewritten.size(); ++i) {
      const std::string_view subject = rewritten[i].subject().text();
      if (site_of(old[i].expect.callee) != candidate.site || subject == old[i].subject().text()) continue;
      if (subject.ends_with("container")) snapshots[candidate.key] = candidate.container;
      if (subject.ends_with("asFragment()")) snapshots[candidate.key] = candidate.fragment;
      if (subject.ends_with("container.firstChild")) snapshots[candidate.key] = candidate.element;
    }
  }
  return snapshots;
}

Findings check_snapshots(const ChangedFile& file, const std::vector<SnapshotCandidate>& snapshot_candidates) {
  const auto before = snapshots_in(file.before.text());
  const auto after = snapshots_in(file.after.text());
  Findings findings;
  for (const auto& [key, text] : before) {
    if (!after.contains(key))
      findings.push_back({"snapshot", fmt::format("The stored snapshot '{}' is gone. Put it back.", key), file.path()});
  }
  for (const auto& [key, text] : after) {
    const auto candidate = std::ranges::find(snapshot_candidates, key, &SnapshotCandidate::key);
    if (before.contains(key) && before.at(key) == text) continue;
    if (candidate != snapshot_candidates.end() &&
        has({candidate->element, candidate->container, candidate->fragment}, text))
      continue;
    findings.push_back(
        {"snapshot", fmt::format("The snapshot '{}' is not the DOM that Enzyme's run rendered there.", key),
         file.path(), 0, candidate != snapshot_candidates.end() ? "The container was:\n" + candidate->container : ""});
  }
  return findings;
}

}  // namespace regreen::enzyme

#include "recipes/enzyme/snapshot_file.h"

#include <algorithm>

#include "base/files.h"
#include "base/regex.h"
#include "propose/saved_text.h"
#include "recipes/enzyme/instrument_tests.h"
#include "syntax/javascript/expressions.h"

namespace regreen::enzyme {
namespace {

std::string unescaped(const Node& literal) {
  std::string text(literal.text().substr(1, literal.text().size() - 2));
  Regex(R"(\\([\\`$]))").replace_all(text, R"(\1)");
  return contains(text, "\n") && text.starts_with('\n') && text.ends_with('\n') ? text.substr(1, text.size() - 2)
                                                                                : text;
}

// The template literal of each stored snapshot, by the snapshot's name.
std::map<std::string, Node> entries_of(const Source& file) {
  std::map<std::string, Node> entries;
  for (const auto& assignment : js::all_of_kind(file.root(), "assignment_expression")) {
    const Node key = assignment.field("left").field("index");
    if (key.kind() == "template_string" && assignment.field("right").kind() == key.kind())
      entries[unescaped(key)] = assignment.field("right");
  }
  return entries;
}

std::vector<Expectation> snapshot_assertions_in(const Case& test) {
  std::vector<Expectation> found = expectations_in(test.node());
  std::erase_if(found, [](const Expectation& other) { return other.matcher.name != "toMatchSnapshot"; });
  return found;
}

}  // namespace

std::string escaped_for_template(std::string text) {
  Regex(R"([\\`]|\$\{)").replace_all(text, R"(\\\0)");
  return text;
}

std::string snapshot_path_of(const std::string& test_path) {
  const fs::path test = test_path;
  return test.parent_path() / "__snapshots__" / (test.filename().string() + ".snap");
}

std::map<std::string, std::string> snapshots_in(const std::string& text) {
  const Source file("snapshots.js", decoded(text));
  std::map<std::string, std::string> snapshots;
  for (const auto& [key, literal] : entries_of(file)) snapshots[key] = unescaped(literal);
  return snapshots;
}

std::string with_snapshots(const std::string& text, const std::map<std::string, std::string>& replacements) {
  const Source file("snapshots.js", text);
  Edits edits;
  for (const auto& [key, literal] : entries_of(file)) {
    if (!replacements.contains(key)) continue;
    const std::string stored = escaped_for_template(replacements.at(key));
    edits.push_back({literal.span(), contains(stored, "\n") ? "`\n" + stored + "\n`" : "`" + stored + "`"});
  }
  return apply_edits(text, edits);
}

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

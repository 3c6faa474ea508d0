#include "recipes/enzyme/side_files.h"

#include <algorithm>

#include "base/files.h"
#include "base/regex.h"
#include "propose/saved_text.h"
#include "syntax/javascript/expressions.h"

namespace regreen::enzyme {
namespace {

// Whether this is a data-testid attribute with no call or assignment, which could have side effects.
bool is_plain_test_id(const Node& node) {
  if (node.kind() != "jsx_attribute" || node.named_children().front().text() != "data-testid") return false;
  return std::ranges::all_of(
      Strings{"call_expression", "assignment_expression", "update_expression", "augmented_assignment_expression"},
      [&](const std::string& kind) { return js::all_of_kind(node, kind).empty(); });
}

// The tokens apart from test ids, and the test ids.
std::pair<Strings, Strings> parts_of(const Source& source) {
  Strings ids, tokens;
  const std::string rest = source.root().rewritten([&](const Node& node) -> std::optional<std::string> {
    if (!is_plain_test_id(node)) return {};
    ids.push_back(canonical(node));
    return "";
  });
  const Source without(source.path(), rest);
  // Layout may change around the new attribute, and with it the parentheses around an element.
  for (const auto& token : without.root().tokens()) {
    const Node parent = token.parent();
    if (parent.kind() != "parenthesized_expression" || !js::is_jsx(js::unwrapped(parent)))
      tokens.emplace_back(trim(token.text()));
  }
  std::ranges::sort(ids);
  return {tokens, ids};
}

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

}  // namespace

bool is_script(const std::string& path) {
  static const Regex script(R"(\.[cm]?[jt]sx?$)");
  return script.search(path);
}

bool only_adds_test_ids(const ChangedFile& file) {
  if (!file.before.root() || file.before.text().empty()) return false;
  const auto [tokens_before, ids_before] = parts_of(file.before);
  const auto [tokens_after, ids_after] = parts_of(file.after);
  return tokens_before == tokens_after && std::ranges::includes(ids_after, ids_before);
}

bool only_adds_statements(const ChangedFile& file) {
  Strings now;
  for (const auto& statement : file.after.root().named_children()) now.push_back(canonical(statement));
  for (const auto& statement : file.before.root().named_children()) {
    const auto kept = std::ranges::find(now, canonical(statement));
    if (kept == now.end()) return false;
    now.erase(kept);
  }
  // A statement with side effects would affect every test that imports the module.
  return std::ranges::all_of(
      now, [](const std::string& added) { return Regex("^(import|export|const|function|class) ").search(added); });
}

bool disables_rules_for_new_helper(const ChangedFile& file, const Node& comment) {
  return file.before.text().empty() && comment.line() <= 2 && file.after.find("test").empty() &&
         Regex(R"(/\* eslint-disable [\w@][^*]* \*/|// @ts-nocheck)").matches(comment.text());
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
    std::string stored = replacements.at(key);
    Regex(R"([\\`]|\$\{)").replace_all(stored, R"(\\\0)");
    edits.push_back({literal.span(), contains(stored, "\n") ? "`\n" + stored + "\n`" : "`" + stored + "`"});
  }
  return apply_edits(text, edits);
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

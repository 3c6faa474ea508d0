#include "recipes/enzyme/side_files.h"

#include <algorithm>

#include "base/regex.h"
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

}  // namespace

bool is_script(const std::string& path) {
  static const Regex script(R"(\.[cm]?[jt]sx?$)");
  return script.search(path);
}

Strings modules_named(const std::string& stem, const Reader& read) {
  Strings found;
  for (const char* start : {"", "/index"}) {
    for (const char* extension : {".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".json"}) {
      if (const std::string path = stem + start + extension; read(path)) found.push_back(path);
    }
  }
  return found;
}

bool only_adds_test_ids(const ChangedFile& file) {
  if (!file.before.root() || file.before.text().empty()) return false;
  const auto [tokens_before, ids_before] = parts_of(file.before);
  const auto [tokens_after, ids_after] = parts_of(file.after);
  return tokens_before == tokens_after && std::ranges::includes(ids_after, ids_before);
}

bool only_adds_statements(const ChangedFile& file) {
  Nodes added = file.after.root().named_children();
  for (const auto& statement : file.before.root().named_children()) {
    const auto kept = std::ranges::find(added, canonical(statement), canonical);
    if (kept == added.end()) return false;
    added.erase(kept);
  }
  // A statement with side effects would affect every test that imports the module.
  const auto runs_on_load = [](const Call& call) { return !js::function_around(call.node) && !call.is("", "require"); };
  return std::ranges::all_of(added, [&](const Node& statement) {
    return Regex(R"(^(import [^'"]|(export|const|function|class) ))").search(statement.text()) &&
           std::ranges::none_of(js::calls_in(statement), runs_on_load);
  });
}

bool disables_rules_for_new_helper(const ChangedFile& file, const Node& comment) {
  return file.before.text().empty() && comment.line() <= 2 && file.after.find("test").empty() &&
         Regex(R"(/\* eslint-disable [\w@][^*]* \*/|// @ts-nocheck)").matches(comment.text());
}

}  // namespace regreen::enzyme

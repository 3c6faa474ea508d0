#include "recipes/javascript/stored_snapshots.h"

#include "base/files.h"
#include "base/regex.h"
#include "propose/saved_text.h"
#include "syntax/javascript/expressions.h"
#include "syntax/source.h"

namespace regreen {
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

}  // namespace regreen

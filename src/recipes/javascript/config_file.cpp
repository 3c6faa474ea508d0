#include "recipes/javascript/config_file.h"

#include <algorithm>

#include "base/files.h"
#include "base/regex.h"
#include "syntax/javascript/bindings.h"

namespace regreen {
namespace {

Node comma_after(const Node& item) {
  const js::Nodes children = item.parent().children();
  const auto next = std::ranges::find(children, item) + 1;
  return next != children.end() && next->kind() == "," ? *next : Node();
}

bool starts_its_line(std::string_view text, const Node& node) {
  const std::size_t start = whole_lines(text, node.span()).begin;
  return trim(text.substr(start, node.span().begin - start)).empty();
}

}  // namespace

ConfigFile::ConfigFile(const std::string& path, const std::string& text)
    : is_manifest_(fs::path(path).filename() == "package.json"),
      is_json_(path.ends_with(".json")),
      source_(is_json_ ? path + ".js" : path, is_json_ ? "(" + text + "\n)" : text) {}

Node ConfigFile::top_value() const {
  Node value;
  for (const auto& statement : root().named_children()) {
    if (statement.kind() == "export_statement" && statement.field("value")) value = statement.field("value");
    if (statement.kind() != "expression_statement") continue;
    const Node expression = statement.named_children().front();
    if (is_json_) value = expression;
    if (expression.field("left").text() == "module.exports") value = expression.field("right");
  }
  value = js::unwrapped(value);
  if (value.kind() != "identifier") return value;
  const js::Bindings bindings(root());
  const js::Binding* binding = bindings.of(value);
  // Any other use of the variable may change the object.
  const bool is_plain = binding != nullptr && binding->reads.size() == 1 && binding->assignments.empty();
  return is_plain ? js::unwrapped(binding->initial()) : Node();
}

Node ConfigFile::jest_settings() const {
  const Node object = is_manifest_ ? js::value_of(member_named(top_value(), "jest")) : top_value();
  const auto is_written_out = [](const Node& member) { return !js::key_of(member).empty(); };
  return object.kind() == "object" && std::ranges::all_of(object.named_children(), is_written_out) ? object : Node();
}

std::string ConfigFile::with_item(const Node& list, const std::string& item) const {
  const js::Nodes items = list.named_children();
  if (items.empty()) return edited({{{list.span().begin + 1, list.span().begin + 1}, item}});
  const std::string& text = source_.text();
  const Node last = items.back();
  const std::size_t end = last.span().end;
  if (!starts_its_line(text, last)) return edited({{{end, end}, ", " + item}});
  const std::string line = fmt::format("\n{}{}", indentation_of(source_.text(whole_lines(text, last.span()))), item);
  if (!comma_after(last)) return edited({{{end, end}, "," + line}});
  // A comment after the comma stays with the old item.
  const std::size_t place = std::min(text.find_first_of("\r\n", comma_after(last).span().end), list.span().end - 1);
  return edited({{{place, place}, line + ","}});
}

std::string ConfigFile::without_item(const Node& item) const {
  const std::string& text = source_.text();
  const js::Nodes items = item.parent().named_children();
  const Node comma = comma_after(item);
  if (items.size() == 1) return edited({{{item.parent().span().begin + 1, item.parent().span().end - 1}}});
  Span span{item.span().begin, (comma ? comma : item).span().end};
  const Span lines = whole_lines(text, span);
  const bool has_own_lines =
      starts_its_line(text, item) && Regex(R"(\s*(//.*)?\s*)").matches(source_.text({span.end, lines.end}));
  const Node previous_comma = comma ? Node() : comma_after(items[items.size() - 2]);
  if (has_own_lines) return edited(comma ? Edits{{lines}} : Edits{{previous_comma.span()}, {lines}});
  if (comma) span.end = text.find_first_not_of(' ', span.end);
  if (!comma) span.begin = previous_comma.span().begin;
  return edited({{span}});
}

std::string ConfigFile::string_for(const std::string& value) const {
  const js::Nodes strings = js::all_of_kind(root(), "string");
  return js::quoted(value, strings.empty() ? '\'' : strings.front().text().front());
}

std::string ConfigFile::edited(Edits edits) const {
  if (contains(source_.text(), "\r\n")) {
    for (auto& edit : edits) edit.text = replace_all(replace_all(edit.text, "\r\n", "\n"), "\n", "\r\n");
  }
  const std::string text = apply_edits(source_.text(), std::move(edits));
  return is_json_ ? text.substr(1, text.size() - 3) : text;
}

Node member_named(const Node& object, std::string_view key) {
  const js::Nodes members = object.kind() == "object" ? object.named_children() : js::Nodes();
  const auto found = std::ranges::find(members, key, js::key_of);
  return found != members.end() ? *found : Node();
}

}  // namespace regreen

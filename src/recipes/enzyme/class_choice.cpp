#include "recipes/enzyme/class_choice.h"

#include "base/regex.h"
#include "syntax/javascript/expressions.h"

namespace regreen::enzyme {
namespace {

// Whether `mention` lies in a branch or in a table, within the attribute or the function that holds it.
bool is_in_branch(const Node& mention) {
  for (Node node = mention, parent = node.parent(); parent; node = parent, parent = parent.parent()) {
    const std::string_view kind = parent.kind();
    if (kind == "jsx_attribute" || js::is_jsx(parent) || js::is_function(parent) ||
        js::call_at(parent).name == "createElement")
      return false;
    if (js::is_one_of(kind, {"ternary_expression", "if_statement"})) return parent.field("condition") != node;
    if (js::is_one_of(kind, {"switch_case", "switch_default"})) return parent.field("value") != node;
    if (kind == "binary_expression" && js::is_one_of(parent.field("operator").text(), {"&&", "||", "??"}))
      return parent.field("right") == node;
    if (kind == "pair" && parent.field("value") == node) return !contains(lowercase(js::key_of(parent)), "class");
    // A key, as in classNames({ open: isOpen }).
    if (kind == "object") return static_cast<bool>(js::call_taking(parent));
  }
  return false;
}

bool is_in_class_attribute(Node node) {
  while (node && !js::is_one_of(node.kind(), {"jsx_attribute", "pair"})) node = node.parent();
  return node.text().starts_with("className");
}

// Whether a string such as `alert-${color}` or 'alert-' + color gives the class from a value.
bool is_prefix_of_class(const Node& fragment, std::string_view name) {
  static const Regex open_end(R"(([\w-]+[-_])$)");
  std::string prefix;
  return open_end.search(fragment.text(), &prefix) && name.starts_with(prefix);
}

}  // namespace

bool is_class_chosen(const Source& source, Span element, std::string_view name) {
  bool is_chosen = false, is_fixed = false;
  source.root().walk([&](const Node& node) {
    const bool is_text = node.kind() == "string_fragment";
    if (!is_text && !node.kind().ends_with("property_identifier")) return true;
    if (is_text && is_prefix_of_class(node, name)) is_chosen = true;
    if (!has(split(node.text(), ' '), name)) return false;
    if (is_in_branch(node))
      is_chosen = true;
    else if (element.holds(node.span()) && is_in_class_attribute(node))
      is_fixed = true;
    return false;
  });
  return is_chosen && !is_fixed;
}

}  // namespace regreen::enzyme

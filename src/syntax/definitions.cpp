#include "syntax/definitions.h"

#include <set>

namespace regreen {
namespace {

bool is_type(const Node& node) {
  static const std::set<std::string_view> kinds = {"class",
                                                   "module",
                                                   "class_definition",
                                                   "class_declaration",
                                                   "abstract_class_declaration",
                                                   "enum_declaration",
                                                   "interface_declaration",
                                                   "record_declaration",
                                                   "type_alias_declaration",
                                                   "struct_item",
                                                   "enum_item",
                                                   "trait_item",
                                                   "type_item",
                                                   "type_spec",
                                                   "class_specifier",
                                                   "struct_specifier",
                                                   "enum_specifier"};
  // In C, `struct point p` only uses the type.
  return kinds.contains(node.kind()) && node.field("name") &&
         (!node.kind().ends_with("_specifier") || node.field("body"));
}

bool is_anonymous_function(const Node& node) {
  static const std::set<std::string_view> kinds = {"arrow_function", "function_expression", "lambda",
                                                   "func_literal",   "lambda_expression",   "closure_expression"};
  return kinds.contains(node.kind());
}

}  // namespace

std::string_view Definition::owner_name() const {
  if (owner.kind() == "parameter_declaration") return owner.field("type").text();  // a receiver in Go
  for (const char* part : {"name", "type"}) {
    if (owner.field(part)) return owner.field(part).text();
  }
  return "";
}

bool Definition::is_special() const {
  return owner && (name.starts_with("__") || has({"constructor", "initialize", "==", "eql?", "hash"}, name) ||
                   name == owner_name());
}

Definitions definitions_in(const Source& source) {
  std::map<const void*, std::pair<std::string, bool>> named;  // by node: its name, and whether it is a function
  for (const auto& binding : source.find("binding")) {
    if (source.enclosing("import", binding.node.span()) == nullptr)
      named[binding.node.raw().id] = {name_in(binding), false};
  }
  for (const auto& function : source.find("function")) named[function.node.raw().id] = {name_in(function), true};

  Definitions found;
  std::vector<Node> owners;
  std::size_t function_end = 0;
  source.root().walk([&](const Node& node) {
    if (node.span().begin < function_end) return false;
    while (!owners.empty() && !owners.back().holds(node)) owners.pop_back();
    Node owner = owners.empty() ? Node() : owners.back();
    if (is_type(node))
      found.push_back({std::string(node.field("name").text()), std::string(node.field("name").text()), node, owner});
    if (is_type(node) || node.kind() == "impl_item") owners.push_back(node);
    const auto match = named.find(node.raw().id);
    if (match == named.end()) return !is_anonymous_function(node);
    auto [name, is_function] = match->second;
    if (node.field("receiver")) owner = node.field("receiver").named_children().at(0);  // a method in Go
    if (const std::size_t colons = name.rfind("::"); colons != std::string::npos) name.erase(0, colons + 2);
    const bool is_unindented = indentation_of(source.text(whole_lines(source.text(), node.span()))).empty();
    // `module.exports = function` gives no name.
    if ((is_function || is_unindented || owner || node.kind().ends_with("_spec")) && name != "exports")
      found.push_back({name, is_function ? name + "()" : name, node, owner});
    if (is_function) function_end = node.span().end;
    return !is_function;
  });
  return found;
}

std::vector<Node> mentions_of(std::string_view name, const Source& source) {
  std::vector<Node> found;
  const std::string& text = source.text();
  for (std::size_t at = 0; source.root() && (at = text.find(name, at)) != std::string::npos; at += name.size()) {
    const Node node(ts_node_descendant_for_byte_range(source.root().raw(), at, at + name.size()), text);
    const std::string_view kind = node.kind();
    const bool is_name = contains(kind, "identifier") || kind == "constant" || kind == "setter";
    if (is_name && node.text() == name) found.push_back(node);
  }
  return found;
}

}  // namespace regreen

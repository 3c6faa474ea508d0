#include "recipes/codemod/rules/comparison.h"

namespace regreen::codemod {
namespace {

// The children that matter: without separators, and without the white space of JSX.
js::Nodes parts_of(const Node& node) {
  js::Nodes parts = node.children();
  std::erase_if(parts, [](const Node& part) {
    return trim(part.text()).empty() || js::is_one_of(part.kind(), {",", ";", "empty_statement"});
  });
  return parts;
}

js::Nodes jsx_children_of(const Node& element) {
  js::Nodes children = element.kind() == "jsx_element" ? parts_of(element) : js::Nodes();
  std::erase_if(children,
                [](const Node& child) { return child.kind().ends_with("ing_element") && !js::is_jsx(child); });
  return children;
}

bool is_shorthand(const Node& node) { return node.kind().starts_with("shorthand_property_identifier"); }

// The node that names a property, a method or a field.
Node key_node_of(const Node& entry) {
  if (is_shorthand(entry)) return entry;
  for (const char* field : {"key", "name", "property"}) {
    if (js::is_one_of(entry.field(field).kind(), {"property_identifier", "string"})) return entry.field(field);
  }
  return {};
}

std::string key_name_of(const Node& entry) {
  return js::string_value(key_node_of(entry)).value_or(std::string(key_node_of(entry).text()));
}

bool holds_copy_of(const Node& whole, const Node& part) {
  bool found = false;
  whole.walk([&](const Node& node) { return !(found |= node.named() && is_same_code(node, part)); });
  return found;
}

}  // namespace

Changes Comparison::changes() {
  Changes changes = compare_statements(before_.statements(), after_.statements());
  imports_.add_to(changes, reading_);
  return changes;
}

Changes Comparison::compare_statements(const js::Nodes& from, const js::Nodes& to) {
  Changes changes;
  if (from.size() != to.size()) {
    const auto differs = std::ranges::mismatch(from, to, is_same_code).in1;
    unexplained_.push_back(differs != from.end() ? *differs : from.empty() ? before_.root() : from.back());
    return changes;
  }
  for (std::size_t i = 0; i < from.size(); ++i) {
    const Explained explained = compare(from[i], to[i]);
    explained ? changes.add(*explained) : unexplained_.push_back(from[i]);
  }
  return changes;
}

Comparison::Explained Comparison::compare_all(const js::Nodes& old_nodes, const js::Nodes& new_nodes) {
  if (old_nodes.size() != new_nodes.size()) return std::nullopt;
  Changes changes;
  for (std::size_t i = 0; i < old_nodes.size(); ++i) {
    const Explained explained = compare(old_nodes[i], new_nodes[i]);
    if (!explained) return std::nullopt;
    changes.add(*explained);
  }
  return changes;
}

Comparison::Explained Comparison::compare(const Node& old_node, const Node& new_node) {
  const Node from = bare(old_node), to = bare(new_node);
  if (is_module_name(from) && is_module_name(to) && !is_same_code(from, to))
    return Changes{.modules = {module_rename(*js::string_value(from), *js::string_value(to), reading_)}};
  if (from.kind() == "statement_block" && to.kind() == from.kind())
    return compare_statements(parts_of(from), parts_of(to));
  if (js::is_jsx(from) && js::is_jsx(to)) return compare_elements(from, to);
  if (callee_of(from)) return compare_calls(from, to);
  if (is_member(from) || (is_variable_name(from) && !is_shorthand(from))) return compare_references(from, to);
  if (key_node_of(from) && key_node_of(to)) return compare_keys(from, to);
  return compare_parts(from, to);
}

Comparison::Explained Comparison::compare_parts(const Node& from, const Node& to) {
  if (js::string_value(from) || from.children().empty())
    return is_same_code(from, to) ? Explained(Changes()) : std::nullopt;
  if (from.kind() == "export_specifier" && to.kind() == from.kind())
    return compare(from.field("name"), to.field("name"));
  // Formatters add and drop the parentheses of a single parameter.
  if (from.kind() == "arrow_function" && to.kind() == from.kind() &&
      from.text().starts_with("async") == to.text().starts_with("async")) {
    js::Nodes old_parts = js::parameters_of(from), new_parts = js::parameters_of(to);
    if (is_same_code(from.field("parameter") ? from.field("parameter") : from, new_parts.empty() ? to : new_parts[0]) ||
        is_same_code(to.field("parameter") ? to.field("parameter") : to, old_parts.empty() ? from : old_parts[0]))
      return compare(from.field("body"), to.field("body"));
  }
  return from.kind() == to.kind() ? compare_all(parts_of(from), parts_of(to)) : std::nullopt;
}

// `from` is a variable or a member.
Comparison::Explained Comparison::compare_references(const Node& from, const Node& to) {
  const Imported* old_import = before_.import_of(from);
  const Imported* new_import = after_.import_of(to);
  if (is_variable_name(from) && old_import == nullptr && is_variable_name(to) && new_import == nullptr)
    return compare_variables(from, to);
  const std::optional<Reference> was = before_.reference_at(from);
  const std::optional<Reference> now = is_member(to) || is_variable_name(to) ? after_.reference_at(to) : std::nullopt;
  const bool are_exports = was && now && !was->module.empty() && !now->module.empty();
  if (are_exports && was->is_simple() && imports_.moved(*was).is(*now)) return Changes();
  if (imports_.is_lost(old_import) && new_import != nullptr)
    return Changes{.moves = {imports_.move_between(*old_import, *new_import)}};

  const bool are_members = is_member(from) && is_member(to);
  Explained of_object = are_members ? compare(object_of(from), object_of(to)) : std::nullopt;
  if (of_object && of_object->rewrites.empty() && member_name(from) == member_name(to)) return of_object;
  if (are_exports && is_member(from) && was->is_simple() && now->is_simple()) {
    Move move{*was, *now};
    if (new_import != nullptr) move.to = imports_.imported_as(*new_import, was->module);
    if (const Imported* holder = after_.import_of(object_of(to)); holder != nullptr && was->module != now->module) {
      move.to.place = imports_.imported_as(*holder, was->module).place;
      move.to.namespace_name = holder->what.local;
    }
    return Changes{.moves = {move}};
  }
  if (of_object && member_name(from) != member_name(to)) {
    if (!of_object->rewrites.empty()) return rewrite_of(from, to);
    if (after_.count(member_name(from)) >= before_.count(member_name(from))) return std::nullopt;
    of_object->members.push_back({reading_.member_reference(before_, from), member_name(to)});
  }
  return of_object ? of_object : rewrite_of(from, to);
}

// Neither name is imported.
Comparison::Explained Comparison::compare_variables(const Node& from, const Node& to) const {
  if (from.text() == to.text()) return Changes();
  const js::Binding* binding = before_.bindings().visible(from.text(), from);
  // compare_keys() explains a variable that is named after a key.
  if (binding != nullptr && is_shorthand(binding->name)) return Changes();
  // A name that is still a variable has moved, as in a swap, and has not been renamed.
  const bool is_still_there = std::ranges::count(js::names_in(after_.root()), from.text(), &Node::text) > 0;
  if (is_still_there || (binding != nullptr && binding->scope != before_.root())) return std::nullopt;
  return Changes{.moves = {{.from = {"", std::string(from.text())},
                            .to = {"", std::string(to.text())},
                            .renames_declarations = binding != nullptr}}};
}

// Both are properties, methods or fields.
Comparison::Explained Comparison::compare_keys(const Node& from, const Node& to) {
  const auto rest_of = [](const Node& entry) {
    js::Nodes parts = is_shorthand(entry) ? js::Nodes() : parts_of(entry);
    std::erase(parts, key_node_of(entry));
    return parts;
  };
  const std::string old_key = key_name_of(from), new_key = key_name_of(to);
  const bool is_pattern = from.parent().kind() == "object_pattern";
  const bool has_shorthand = is_shorthand(from) || is_shorthand(to);
  Explained changes = !has_shorthand ? compare_all(rest_of(from), rest_of(to))
                      : is_pattern   ? Changes()
                                     : compare_references(js::value_of(from), js::value_of(to));
  if (!changes || old_key == new_key) return changes;
  const std::optional<Reference> was = is_pattern ? before_.reference_at(from) : std::nullopt;
  if (was && !was->module.empty() && was->is_simple()) {
    changes->moves.push_back({*was, after_.reference_at(to).value_or(*was)});
    return changes;
  }
  changes->members.push_back(
      {.from = is_pattern ? reading_.member_reference(before_, from) : Reference{"", "." + old_key},
       .to = new_key,
       .renames_definitions = !is_pattern,
       .renames_variables = is_pattern && is_shorthand(from) && is_shorthand(to)});
  return changes;
}

std::optional<Reference> Comparison::owner_at(const Node& callee) {
  std::optional<Reference> reference = before_.reference_at(callee);
  const bool is_export = reference && !reference->module.empty() && reference->is_simple();
  if (is_member(callee) && !is_export) return reading_.member_reference(before_, callee);
  return reference;
}

// In `f(g())` to `f([g()])`, either f wants an array or g's result needs one. The function that the description names
// or that is imported is the likelier subject.
bool Comparison::is_change_of_argument(const Node& call, const Node& from, const Node& to) {
  const auto weight_of = [&](const Node& callee) {
    const std::optional<Reference> reference = before_.reference_at(callee);
    const std::string name = is_member(callee) ? member_name(callee) : std::string(callee.text());
    return (reading_.mentions(name) ? 2 : 0) + (reference && !reference->module.empty() ? 1 : 0);
  };
  if (is_same_code(from, to) || !holds_copy_of(to, from)) return false;
  const int outer = weight_of(callee_of(call)), inner = weight_of(callee_of(from) ? callee_of(from) : from);
  return outer != inner ? outer > inner : !callee_of(from) || js::is_one_of(to.kind(), {"object", "array"});
}

Comparison::Explained Comparison::compare_calls(const Node& from, const Node& to) {
  const bool is_same_form = from.kind() == to.kind() && from.field("arguments").kind() == to.field("arguments").kind();
  const Explained of_callee = is_same_form ? compare(callee_of(from), callee_of(to)) : std::nullopt;
  if (!of_callee) return rewrite_of(from, to);
  if (from.field("arguments").kind() != "arguments") return compare_parts(from, to);

  const js::Nodes old_list = from.field("arguments").named_children(),
                  new_list = to.field("arguments").named_children();
  Explained changes = old_list.size() == new_list.size() ? of_callee : std::nullopt;
  for (std::size_t i = 0; changes && i < old_list.size(); ++i) {
    const Node was = bare(old_list[i]), now = bare(new_list[i]);
    const auto owner = was.kind() == "object" && now.kind() == "object" && !is_same_code(was, now)
                           ? owner_at(callee_of(from))
                           : std::nullopt;
    const Explained inner = owner                                   ? compare_entries(was, now, {*owner, i})
                            : is_change_of_argument(from, was, now) ? std::nullopt
                                                                    : compare(was, now);
    inner ? changes->add(*inner) : changes.reset();
  }
  if (changes) {
    changes->add(compare(from.field("type_arguments"), to.field("type_arguments")).value_or(Changes()));
    return changes;
  }
  // A rewrite of the function alone was a guess that the arguments do not bear out.
  if (!of_callee->rewrites.empty()) return rewrite_of(from, to);
  changes = rewrite_of(from, to, callee_of(to));
  if (!changes) return std::nullopt;
  const std::optional<Reference> was = before_.reference_at(callee_of(from));
  changes->rewrites.back().is_renamed = !of_callee->empty() || (was && !imports_.moved(*was).is(*was));
  changes->add(*of_callee);
  return changes;
}

Comparison::Explained Comparison::compare_elements(const Node& from, const Node& to) {
  const Node old_tag = js::opening_of(from), new_tag = js::opening_of(to);
  const Node name = old_tag.field("name");
  Explained changes = compare(name, new_tag.field("name"));
  const Reference owner = before_.reference_at(name).value_or(Reference{"", std::string(name.text())});
  const Explained of_props = compare_entries(old_tag, new_tag, {owner});
  const Explained of_children = compare_all(jsx_children_of(from), jsx_children_of(to));
  if (!changes || !of_props || !of_children) {
    unexplained_.push_back(from);
    changes = changes.value_or(Changes());
  }
  changes->add(of_props.value_or(Changes()));
  changes->add(of_children.value_or(Changes()));
  return changes;
}

}  // namespace regreen::codemod

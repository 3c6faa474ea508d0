#include "syntax/removals.h"

#include <fmt/format.h>

#include <set>

#include "base/regex.h"

namespace regreen {
namespace {

using Key = std::pair<std::string, std::string>;  // the name, and the owner's name

Key key_of(const Definition& definition) {
  const bool is_on_class = definition.node.kind() == "singleton_method";  // Ruby keeps `self.call` and `call` apart
  return {definition.name, std::string(definition.owner_name()) + (is_on_class ? "." : "")};
}

bool is_assigned(const Node& node) {
  return contains(node.parent().kind(), "assignment") && node.parent().field("left") == node;
}

// Whether `source` binds the name without defining it: by an import, a destructuring or an assignment in a block.
bool binds(const Source& source, const Definition& definition) {
  const auto is_binding = [&](const Node& mention) {
    const Node parent = mention.parent();
    if (definition.owner) return parent.kind().ends_with("field_definition") || is_assigned(parent);
    if (source.enclosing("import", mention.span()) != nullptr) return true;
    return source.enclosing("function", mention.span()) == nullptr &&
           (contains(parent.kind(), "pattern") || is_assigned(mention) ||
            (has({"export_specifier", "generator_function_declaration", "variable_declarator"}, parent.kind()) &&
             parent.field("value") != mention &&
             (parent.kind() != "export_specifier" || parent.parent().parent().field("source"))));
  };
  // Ruby's attr_reader, alias_method and delegate take symbols.
  const bool is_symbol = source.language() != nullptr && source.language()->name == "ruby" && definition.owner &&
                         has_word(source.text(), ":" + definition.name);
  return is_symbol || std::ranges::any_of(mentions_of(definition.name, source), is_binding);
}

Node main_guard_of(const Source& source) {
  static const Regex guard(R"(__name__|__FILE__|require\.main|module\.parent|import\.meta\.(url|main))");
  for (const auto& node : source.root().named_children()) {
    if (guard.search(node.field("condition").text())) return node;
  }
  return {};
}

// The names before a type's body: those of its bases, decorators and parameters.
std::set<std::string_view> names_in_header(const Node& type) {
  std::set<std::string_view> names;
  const Node whole = type.parent().kind() == "decorated_definition" ? type.parent() : type;
  whole.walk([&](const Node& node) {
    if (contains(node.kind(), "identifier") || node.kind() == "constant") names.insert(node.text());
    return node != type.field("body");
  });
  return names;
}

}  // namespace

Definitions removals_between(const Source& before, const Source& after) {
  const Definitions old_definitions = definitions_in(before);
  std::set<Key> old_keys, kept;
  for (const auto& definition : old_definitions) old_keys.insert(key_of(definition));
  std::set<std::string> new_members;
  for (const auto& definition : definitions_in(after)) {
    kept.insert(key_of(definition));
    if (definition.owner && !old_keys.contains(key_of(definition))) new_members.insert(definition.name);
  }
  Definitions removed;
  for (const auto& definition : old_definitions) {
    if (kept.insert(key_of(definition)).second && !(definition.owner && new_members.contains(definition.name)) &&
        !binds(after, definition))
      removed.push_back(definition);
  }
  if (const Node guard = main_guard_of(before); guard && !main_guard_of(after))
    removed.push_back({"", fmt::format("`{}`", trim(lines_of(guard.text()).at(0))), guard});
  return removed;
}

bool may_now_inherit(const Definition& member, const Source& after) {
  if (!member.owner) return false;
  const auto old_names = names_in_header(member.owner);
  return std::ranges::any_of(definitions_in(after), [&](const Definition& type) {
    return type.name == member.owner_name() && type.node.kind() == member.owner.kind() &&
           !std::ranges::includes(old_names, names_in_header(type.node));
  });
}

bool is_defined_in_base(const Definition& member, const Source& source) {
  return member.owner && std::ranges::any_of(definitions_in(source), [&](const Definition& other) {
           return other.name == member.name && other.owner_name() != member.owner_name() &&
                  names_in_header(member.owner).contains(other.owner_name());
         });
}

std::vector<Node> uses_within(const Source& source, const Definition& definition) {
  if (definition.name.empty()) return {};
  std::vector<Node> uses = mentions_of(definition.name, source);
  std::erase_if(uses, [&](const Node& use) { return definition.node.holds(use); });
  return uses;
}

}  // namespace regreen

#include "syntax/removals.h"

#include <fmt/format.h>

#include <set>

namespace regreen {
namespace {

using Key = std::pair<std::string, std::string>;  // a name, and its owner's

Key key_of(const Definition& definition) { return {definition.name, std::string(definition.owner_name())}; }

// Other than by a definition of its own: by an import, a destructuring or an assignment in a block.
bool binds(const Source& source, const Definition& definition) {
  const auto is_binding = [&](const Node& mention) {
    const std::string_view kind = mention.parent().kind();
    if (definition.owner)
      return kind.ends_with("field_definition") || mention.parent().parent().field("left") == mention.parent();
    if (source.enclosing("import", mention.span()) != nullptr) return true;
    return source.enclosing("function", mention.span()) == nullptr &&
           (kind == "export_specifier" || contains(kind, "pattern") || kind == "generator_function_declaration" ||
            mention.parent().field("left") == mention ||
            (kind == "variable_declarator" && mention.parent().field("name") == mention));
  };
  // Ruby's attr_reader, alias_method and delegate take symbols.
  const bool is_symbol = source.language() != nullptr && source.language()->name == "ruby" && definition.owner &&
                         has_word(source.text(), ":" + definition.name);
  return is_symbol || std::ranges::any_of(mentions_of(definition.name, source), is_binding);
}

std::vector<Node> top_level_conditions(const Source& source) {
  std::vector<Node> found = source.root().named_children();
  std::erase_if(found, [](const Node& node) { return !has({"if", "if_modifier", "if_statement"}, node.kind()); });
  return found;
}

}  // namespace

Definitions removals_between(const Source& before, const Source& after) {
  const Definitions old_definitions = definitions_in(before);
  std::set<Key> old_keys, kept;
  for (const auto& definition : old_definitions) old_keys.insert(key_of(definition));
  std::set<std::string> arrived;
  for (const auto& definition : definitions_in(after)) {
    kept.insert(key_of(definition));
    if (!old_keys.contains(key_of(definition))) arrived.insert(definition.name);
  }
  Definitions removed;
  for (const auto& definition : old_definitions) {
    if (kept.insert(key_of(definition)).second && !arrived.contains(definition.name) && !binds(after, definition))
      removed.push_back(definition);
  }
  if (const auto conditions = top_level_conditions(before); !conditions.empty() && top_level_conditions(after).empty())
    removed.push_back({"", fmt::format("`{}`", trim(lines_of(conditions.back().text()).at(0))), conditions.back()});
  return removed;
}

std::vector<Node> uses_within(const Source& source, const Definition& definition) {
  if (definition.name.empty()) return {};
  std::vector<Node> uses = mentions_of(definition.name, source);
  std::erase_if(uses, [&](const Node& use) { return definition.node.holds(use); });
  return uses;
}

}  // namespace regreen

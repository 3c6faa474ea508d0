#include "syntax/removals.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>

namespace regreen {
namespace {

// Labels by name.
std::map<std::string, std::string> definitions_in(const Source& source) {
  static const RE2 type(R"(class|module|(class|enum|interface|record|type_alias)_(definition|declaration)|)"
                        R"((struct|enum|trait|type)_item|type_spec|(class|struct|enum)_specifier)");
  std::map<std::string, std::string> found;
  for (const auto& function : source.find("function")) found.emplace(name_in(function), name_in(function) + "()");
  for (const auto& binding : source.find("binding")) {
    const Span span = binding.node.span();
    const bool at_the_margin = indentation_of(source.text(whole_lines(source.text(), span))).empty();
    if (at_the_margin && source.enclosing("function", span) == nullptr && source.enclosing("import", span) == nullptr)
      found.emplace(name_in(binding), name_in(binding));
  }
  source.root().walk([&](const Node& node) {
    const std::string_view name = node.named() && RE2::FullMatch(node.kind(), type) ? node.field("name").text() : "";
    if (!name.empty()) found.emplace(name, name);
    return true;
  });
  return found;
}

// Such as the one that makes a module a program.
std::vector<Node> top_level_conditions(const Source& source) {
  std::vector<Node> found = source.root().named_children();
  std::erase_if(found, [](const Node& node) { return !has({"if", "if_modifier", "if_statement"}, node.kind()); });
  return found;
}

}  // namespace

std::vector<Removal> removals_between(const Source& before, const Source& after) {
  std::vector<Removal> removals;
  const auto kept = definitions_in(after);
  const std::vector<Node> tokens = before.root().tokens();
  for (const auto& [name, label] : definitions_in(before)) {
    if (!kept.contains(name)) removals.push_back({label, std::ranges::count(tokens, name, &Node::text) > 1});
  }
  const std::vector<Node> conditions = top_level_conditions(before);
  if (!conditions.empty() && top_level_conditions(after).empty())
    removals.push_back({"`" + std::string(trim(lines_of(conditions.back().text()).at(0))) + "`", false});
  return removals;
}

}  // namespace regreen

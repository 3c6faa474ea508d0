#include "syntax/outline.h"

#include <fmt/core.h>

#include <algorithm>

#include "syntax/definitions.h"
#include "syntax/statements.h"

namespace regreen {
namespace {

int first_line_with_comments(const Node& node) {
  int first = node.line();
  for (Node above = node.previous(); above.is_comment() || has({"attribute_item", "decorator"}, above.kind());
       above = above.previous()) {
    const bool ends_a_line_of_code = above.previous() && line_range_of(above.previous()).second == above.line();
    if (line_range_of(above).second + 1 < first || ends_a_line_of_code) break;
    first = above.line();
  }
  return first;
}

// With `export`, or decorators.
Node whole_definition(const Node& node) {
  return node.parent().kind() == "export_statement" ? node.parent() : with_decorators(node);
}

class Splitter {
 public:
  explicit Splitter(const Source& source) : source_(source), definitions_(definitions_in(source)) {
    for (const auto& function : source.find("function")) functions_[function.node.raw().id] = &function;
  }

  std::vector<Section> take_sections() {
    split(source_.root(), false);
    return std::move(sections_);
  }

 private:
  void split(const Node& parent, bool is_in_function) {
    for (const auto& node : parent.named_children()) {
      if (const auto function = functions_.find(node.raw().id); function != functions_.end()) {
        add(whole_definition(node), name_of(node, name_in(*function->second)), true);
        split(node, true);
      } else if (holds_function(node)) {
        split(node, is_in_function);
      } else if (!is_in_function && (is_block(parent) || node.kind() == "pair") && !is_import_or_docstring(node)) {
        add(node, name_of(node, ""), false);
      }
    }
  }

  bool holds_function(const Node& node) const {
    const Matches& functions = source_.find("function");
    const auto next = std::ranges::lower_bound(functions, node.span().begin, {},
                                               [](const Match& function) { return function.node.span().begin; });
    return next != functions.end() && node.holds(next->node);
  }

  bool is_import_or_docstring(const Node& node) const {
    return node.kind().starts_with("import") || node.kind() == "package_clause" ||
           source_.enclosing("import", node.span()) != nullptr || source_.enclosing("label", node.span()) != nullptr;
  }

  // That of the first definition in `node`.
  std::string name_of(const Node& node, std::string otherwise) const {
    const auto next = std::ranges::lower_bound(definitions_, node.span().begin, {},
                                               [](const Definition& other) { return other.node.span().begin; });
    if (next == definitions_.end() || !node.holds(next->node)) return otherwise;
    return next->owner ? fmt::format("{}.{}", replace_all(next->owner_name(), "*", ""), next->name) : next->name;
  }

  void add(const Node& node, std::string name, bool is_function) {
    sections_.push_back(
        {std::move(name), node, first_line_with_comments(node), line_range_of(node).second, is_function});
  }

  const Source& source_;
  Definitions definitions_;
  std::map<const void*, const Match*> functions_;  // by node
  std::vector<Section> sections_;
};

}  // namespace

std::vector<Section> sections_of(const Source& source) {
  if (source.root()) return Splitter(source).take_sections();
  constexpr int kLinesPerSection = 40;
  std::vector<Section> sections;
  const auto count = static_cast<int>(lines_of(source.text()).size());
  for (int first = 1; first <= count; first += kLinesPerSection)
    sections.push_back({.first_line = first, .last_line = std::min(count, first + kLinesPerSection - 1)});
  return sections;
}

std::set<int> opening_lines_around(const Node& node) {
  std::set<int> lines;
  for (Node outer = node.parent(); outer.parent(); outer = outer.parent()) {
    if (is_block(outer.parent()) && !is_block(outer)) lines.insert(outer.line());
  }
  return lines;
}

std::string outline_of(const std::vector<Section>& sections) {
  Strings entries;
  for (const auto& section : sections) {
    if (section.name.empty()) continue;
    const std::string end = section.last_line > section.first_line ? fmt::format("-{}", section.last_line) : "";
    entries.push_back(fmt::format("{} {}{}", section.name, section.first_line, end));
  }
  return join(entries, ", ");
}

}  // namespace regreen

#include "recipes/pytest/rules/module.h"

#include <fmt/core.h>

namespace regreen::pytest {
namespace {

bool breaks_line_outside_brackets(const Node& node) {
  int depth = 0;
  std::size_t end = node.span().begin;
  for (const Node& token : node.tokens()) {
    if (depth == 0 && contains(node.text().substr(end - node.span().begin, token.span().begin - end), "\n"))
      return true;
    if (is_one_of(token.kind(), {"(", "[", "{"})) ++depth;
    if (is_one_of(token.kind(), {")", "]", "}"})) --depth;
    end = token.span().end;
  }
  return node.kind() == "concatenated_string" && contains(node.text(), "\n");
}

bool binds_as(const Node& node, Tightness needed) {
  const std::string_view kind = node.kind();
  if (is_one_of(kind, {"named_expression", "yield"})) return false;
  if (is_one_of(kind, {"lambda", "conditional_expression", "boolean_operator"})) return needed == Tightness::any;
  if (is_one_of(kind, {"not_operator", "comparison_operator"})) return needed == Tightness::any;
  if (kind == "binary_operator") return needed <= Tightness::comparison;
  return needed < Tightness::primary || !is_one_of(kind, {"unary_operator", "await", "integer"});
}

}  // namespace

Module::Module(std::string path, std::string text) : source_(std::move(path), std::move(text)) {
  root().walk([&](const Node& node) {
    if (node.named()) by_kind_[node.kind()].push_back(node);
    return true;
  });
  root().walk([&](const Node& node) {
    if (!is_one_of(node.kind(), {"import_statement", "import_from_statement"})) return true;
    const Node from = node.field("module_name");
    std::string prefix(from.text());
    if (from && !prefix.ends_with('.')) prefix += '.';
    for (const Node& item : node.named_children()) {
      if (from && item == from) continue;
      const std::string_view name = item.text().substr(0, item.text().find('.'));
      if (item.kind() == "wildcard_import") {
        star_imports_.push_back(prefix);
      } else if (item.kind() == "aliased_import") {
        imports_.emplace(item.field("alias").text(), fmt::format("{}{}", prefix, item.field("name").text()));
      } else {
        imports_.emplace(name, fmt::format("{}{}", prefix, name));
      }
    }
    return false;
  });
  for (const Node& assignment : all("assignment")) {
    if (is_alias_for_unittest(*this, assignment))
      set_meaning(std::string(assignment.field("left").text()), full_name(assignment.field("right")));
  }
}

std::string Module::meaning_of(std::string_view name) const {
  if (const auto found = meanings_.find(name); found != meanings_.end()) return found->second;
  const auto found = imports_.find(name);
  return found != imports_.end() ? found->second : "";
}

const std::vector<Node>& Module::all(std::string_view kind) const {
  static const std::vector<Node> none;
  const auto found = by_kind_.find(kind);
  return found != by_kind_.end() ? found->second : none;
}

std::string Module::full_name(const Node& node) const {
  if (node.kind() == "attribute") {
    const std::string outer = full_name(node.field("object"));
    return outer.empty() ? "" : fmt::format("{}.{}", outer, node.field("attribute").text());
  }
  if (node.kind() != "identifier") return "";
  if (std::string meaning = meaning_of(node.text()); !meaning.empty())
    return is_defined_locally(node) ? "" : std::move(meaning);
  const bool is_exported = is_name_from_unittest(node.text()) && node.text() != "unittest";
  return is_exported && has(star_imports_, "unittest.") ? fmt::format("unittest.{}", node.text()) : "";
}

std::string Module::unittest_name(const Node& node) const {
  const std::string name = full_name(node);
  for (const std::string_view prefix : {"unittest.case.", "unittest.", "unittest2."}) {
    if (name.starts_with(prefix)) return name.substr(prefix.size());
  }
  return "";
}

std::string Module::indentation(const Node& node) const {
  return std::string(indentation_of(source_.text(whole_lines(text(), node.span()))));
}

std::string Module::indentation_step(const Node& statement) const {
  const std::string inner = indentation(statement), outer = indentation(statement.parent().parent());
  return statement.parent().kind() == "block" && inner.size() > outer.size() ? inner.substr(outer.size()) : "    ";
}

bool Module::has_own_lines(const Node& statement) const {
  const Span own = statement.span(), lines = whole_lines(text(), own);
  const std::string_view rest = trim(source_.text({own.end, lines.end}));
  return trim(source_.text({lines.begin, own.begin})).empty() && (rest.empty() || rest.starts_with('#'));
}

std::size_t Module::start_with_comments(Node statement) const {
  while (statement.previous().is_comment() && statement.previous().line() + 1 == statement.line() &&
         has_own_lines(statement.previous()))
    statement = statement.previous();
  return statement.span().begin;
}

Edit Module::removal(const Node& statement) const {
  const Node block = statement.parent();
  const std::vector<Node> statements = block.named_children();
  if (!has_own_lines(statement) || (block.kind() == "block" && statements.size() == 1))
    return {statement.span(), "pass"};
  Span lines = whole_lines(text(), statement.span());
  const std::string_view before = source_.text({0, lines.begin});
  const bool is_first = statements.front() == statement || before.ends_with("\n\n");
  if (statements.back() == statement) {
    while (source_.text({0, lines.begin}).ends_with("\n\n")) --lines.begin;
  } else if (is_first && lines.end < text().size() && text()[lines.end] == '\n') {
    ++lines.end;
  }
  return {lines, ""};
}

std::string Module::unused_name(const Node& scope, const std::string& name) {
  std::string free = name;
  for (int number = 2; has_word(scope.text(), free); ++number) free = fmt::format("{}_{}", name, number);
  return free;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

Node enclosing(const Node& node, std::string_view kind) {
  Node outer = node.parent();
  while (outer && outer.kind() != kind) outer = outer.parent();
  return outer;
}

bool holds_kind(const Node& node, std::initializer_list<std::string_view> kinds) {
  bool found = false;
  node.walk([&](const Node& inner) {
    found |= is_one_of(inner.kind(), kinds);
    return !found;
  });
  return found;
}

bool is_defined_locally(const Node& name) {
  for (Node function = enclosing(name, "function_definition"); function;
       function = enclosing(function, "function_definition")) {
    for (const Node& statement : function.field("body").named_children()) {
      const Node definition = statement.kind() == "decorated_definition" ? statement.field("definition") : statement;
      if (definition.kind().ends_with("_definition") && definition.field("name").text() == name.text()) return true;
    }
  }
  return false;
}

bool is_name_from_unittest(std::string_view name) {
  return is_one_of(name,
                   {"unittest", "TestCase", "SkipTest", "skip", "skipIf", "skipUnless", "expectedFailure", "main"});
}

bool is_alias_for_unittest(const Module& module, const Node& assignment) {
  const std::string_view name = assignment.field("left").text();
  return assignment.parent().parent() == module.root() && is_name_from_unittest(name) && assignment.field("right") &&
         module.unittest_name(assignment.field("right")) == name;
}

bool is_docstring(const Node& statement) {
  const std::vector<Node> parts = statement.named_children();
  return statement.kind() == "expression_statement" && parts.size() == 1 && parts[0].kind() == "string";
}

Node with_decorators(const Node& definition) {
  return definition.parent().kind() == "decorated_definition" ? definition.parent() : definition;
}

std::vector<Node> decorators_of(const Node& definition) {
  std::vector<Node> found = with_decorators(definition).named_children();
  std::erase_if(found, [](const Node& node) { return node.kind() != "decorator"; });
  return found;
}

Node statement_of(const Node& expression) {
  const Node parent = expression.parent();
  return parent.kind() == "expression_statement" && parent.children().size() == 1 ? parent : Node();
}

std::optional<std::vector<Node>> bound_arguments(const Node& call, const Strings& parameters) {
  const Node list = call.field("arguments");
  std::vector<Node> bound(parameters.size());
  std::size_t position = 0;
  for (const Node& argument : list.kind() == "argument_list" ? list.named_children() : std::vector<Node>{list}) {
    if (argument.kind() == "line_continuation") continue;
    if (argument.kind().ends_with("_splat")) return std::nullopt;
    const bool is_keyword = argument.kind() == "keyword_argument";
    const std::size_t index =
        is_keyword ? static_cast<std::size_t>(std::ranges::find(parameters, argument.field("name").text()) -
                                              parameters.begin())
                   : position++;
    if (index >= bound.size() || bound[index]) return std::nullopt;
    bound[index] = is_keyword ? argument.field("value") : argument;
  }
  return bound;
}

Edit removal_of_item(const std::vector<Node>& items, std::size_t index) {
  return index == 0 ? Edit{{items[0].span().begin, items[1].span().begin}, ""}
                    : Edit{{items[index - 1].span().end, items[index].span().end}, ""};
}

std::string operand(const Node& node, Tightness needed) {
  return binds_as(node, needed) && !breaks_line_outside_brackets(node) ? std::string(node.text())
                                                                       : fmt::format("({})", node.text());
}

}  // namespace regreen::pytest

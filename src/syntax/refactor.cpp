#include "syntax/refactor.h"

#include <algorithm>

#include "base/regex.h"

namespace regreen {
namespace {

bool has_token(const Node& node, std::string_view text) {
  return std::ranges::count(node.tokens(), text, &Node::text) > 0;
}

bool is_inside(const Node& node, std::string_view owner) {
  for (Node outer = node.parent(); outer; outer = outer.parent()) {
    if (outer.field("name").text() == owner || outer.field("type").text() == owner) return true;
  }
  return has_token(node.field("receiver"), owner);
}

Result<Match> function_named(const Source& source, std::string_view name) {
  const std::size_t dot = name.rfind('.');
  Matches found;
  Strings known;
  for (const char* role : {"function", "test"}) {
    for (const auto& match : source.find(role)) {
      known.push_back(name_in(match));
      const bool qualified = dot != std::string_view::npos && known.back() == name.substr(dot + 1) &&
                             is_inside(match.node, name.substr(0, dot));
      const bool seen = std::ranges::count(found, match.node, &Match::node) > 0;
      if ((known.back() == name || qualified) && !seen) found.push_back(match);
    }
  }
  if (found.size() == 1) return found.front();
  if (!found.empty()) {
    return fail(ErrorKind::usage, "'{}' is defined at line {} and at line {}; write Class.name, or use modify_code",
                name, found[0].node.line(), found[1].node.line());
  }
  const std::string close = nearest(name, known);
  return fail(ErrorKind::usage, "no function or test is named '{}'{}", name,
              close.empty() ? "" : "; is it '" + close + "'?");
}

// The offset after the text that must stay first: a licence, a docstring, "use strict", a package clause, an include
// guard.
std::size_t end_of_header(const Source& source) {
  static const Regex header(R"re(^(package |#pragma once|#!|["']))re");
  std::size_t end = 0;
  bool in_header = true;
  source.root().walk([&](const Node& node) {
    if (node == source.root()) return true;
    if (node.kind() == "preproc_ifdef" && in_header)
      end = whole_lines(source.text(), node.named_children().at(1).span()).end;
    const std::size_t after = whole_lines(source.text(), node.span()).end;
    const bool documents_next = node.is_comment() && !source.text().substr(after).starts_with('\n') && node.line() > 1;
    in_header = in_header && (node.is_comment() || header.search(node.text()));
    if (in_header && !documents_next) end = after;
    return false;
  });
  return end;
}

// The span of a list item together with its separating comma.
std::optional<Span> with_comma(const Node& item) {
  const std::vector<Node> siblings = item.parent().children();
  const auto at = std::ranges::find(siblings, item);
  if (at + 2 < siblings.end() && at[1].text() == "," && at[2].named())
    return Span{item.span().begin, at[2].span().begin};
  if (at >= siblings.begin() + 2 && at[-1].text() == ",") return Span{at[-2].span().end, item.span().end};
  return std::nullopt;
}

// Whether an identifier names a variable, and not a member or a keyword argument.
bool is_variable(const Node& token) {
  const Node parent = token.parent();
  for (const char* field : {"attribute", "method", "field", "property"}) {
    if (parent.field(field) == token) return false;
  }
  return parent.field("name") != token || (parent.kind() != "keyword_argument" && parent.kind() != "method_invocation");
}

}  // namespace

Result<std::string> add_import(const Source& source, std::string_view statement) {
  const std::string line = std::string(trim(statement)) + "\n";
  if (Source(source.path(), line).find("import").empty()) {
    return fail(ErrorKind::usage, "'{}' is not a whole import statement", trim(statement));
  }
  std::optional<std::size_t> after_imports;
  for (const auto& import : source.find("import")) {
    if (trim(import.node.text()) == trim(statement)) return source.text();
    const Node outermost = import.node.kind() == "import_spec" ? import.node.parent().parent() : import.node;
    if (outermost.parent() == source.root()) after_imports = whole_lines(source.text(), outermost.span()).end;
  }
  const std::size_t at = after_imports.value_or(end_of_header(source));
  const bool lacks_newline = at > 0 && source.text()[at - 1] != '\n';
  return apply_edits(source.text(), {{{at, at}, (lacks_newline ? "\n" : "") + line}});
}

Result<std::string> remove_import(const Source& source, std::string_view name) {
  for (const auto& import : source.find("import")) {
    const std::string_view module = import["module"].text();
    bool found = Literal::read(Literal::Kind::string, module, {0, module.size()}).value == name ||
                 module == fmt::format("<{}>", name);
    Node item = found ? import["module"] : Node();
    for (const auto& token : import.node.tokens()) {
      if (!found && token.named() && token.text() == name) item = token;
    }
    if (!item) continue;
    for (; item != import.node; item = item.parent()) {
      if (const auto span = with_comma(item)) return apply_edits(source.text(), {{*span, ""}});
    }
    const Span lines = whole_lines(source.text(), item.span());
    return apply_edits(source.text(), {{trim(source.text(lines)) == trim(item.text()) ? lines : item.span(), ""}});
  }
  return fail(ErrorKind::usage, "nothing named '{}' is imported", name);
}

Result<std::string> rename_local(const Source& source, std::string_view function, std::string_view name,
                                 std::string_view new_name) {
  static const Regex identifier(R"([\pL_$][\pL\pN_$]*)");
  if (!identifier.matches(new_name)) return fail(ErrorKind::usage, "'{}' is not a name", new_name);
  const Node scope = TRY(function_named(source, function)).node;
  const auto declares_name = [&](const Match& m) {
    return scope.span().holds(m.node.span()) && has_token(m.node, name);
  };
  if (std::ranges::none_of(source.find("local"), declares_name)) {
    return fail(ErrorKind::usage, "'{}' is not a parameter or a local variable of {}", name, function);
  }
  Edits edits;
  bool taken = false;
  scope.walk([&](const Node& node) {
    const bool shorthand = node.kind().starts_with("shorthand_");
    if (!(node.kind() == "identifier" && is_variable(node)) && !shorthand) return true;
    taken |= node.text() == new_name;
    const std::string replacement = shorthand ? fmt::format("{}: {}", name, new_name) : std::string(new_name);
    if (node.text() == name) edits.push_back({node.span(), replacement});
    return false;
  });
  if (taken) return fail(ErrorKind::usage, "{} already uses the name '{}'", function, new_name);
  return apply_edits(source.text(), edits);
}

Result<std::string> replace_function(const Source& source, std::string_view name, std::string_view code) {
  Node node = TRY(function_named(source, name)).node;
  code.remove_prefix(whole_lines(code, {code.find_first_not_of(" \t\n"), code.size()}).begin);
  std::string_view new_code = trim(code);

  // If the new code includes a decorator, `export`, semicolon or template header, replace the old function's too.
  const Node outer = node.parent();
  const bool has_decorator = outer.kind() == "decorated_definition" && new_code.starts_with('@');
  const bool has_export = outer.kind() == "export_statement" && new_code.starts_with("export ");
  const bool has_semicolon = outer.kind() == "expression_statement" && new_code.ends_with(';');
  const bool has_template = outer.kind() == "template_declaration" && new_code.starts_with("template");
  if (has_decorator || has_export || has_semicolon || has_template) node = outer;
  Span span = node.span();
  for (Node attribute = node.previous(); attribute.kind() == "attribute_item" && new_code.starts_with("#[");
       attribute = attribute.previous()) {
    span.begin = attribute.span().begin;
  }

  const std::string_view depth = indentation_of(source.text(whole_lines(source.text(), span)));
  return apply_edits(source.text(), {{span, std::string(trim(reindent(code, indentation_of(code), depth)))}});
}

}  // namespace regreen

// subTest becomes parametrize, pytest's `subtests` fixture, or plain code.

#include "base/regex.h"
#include "recipes/pytest/rules/rule.h"

namespace regreen::pytest {
namespace {

// The call, if the statement is `with self.subTest(...):` and nothing more.
Node subtest_call(const RuleInput& input, const Node& statement) {
  if (statement.kind() != "with_statement") return {};
  const std::vector<Node> items = statement.named_children().front().named_children();
  const Node call = items.size() == 1 ? items[0].field("value") : Node();
  return test_case_member(input.suite, input.module, call.field("function")) == "subTest" ? call : Node();
}

// The lines of `span` with another indentation. The inside of a string stays as it is.
std::string moved_lines(const Module& module, Span span, const std::string& from, const std::string& to) {
  const std::vector<Node>& strings = module.all("string");
  std::string text;
  std::size_t at = span.begin;
  for (const std::string_view line : lines_of(std::string_view(module.text()).substr(span.begin, span.size()))) {
    const auto holds_start = [&](const Node& node) { return node.span().begin < at && at < node.span().end; };
    text += std::ranges::any_of(strings, holds_start) ? std::string(line) : reindent(line, from, to);
    at += line.size();
  }
  return text;
}

// Puts the body of `inner` in the place of `outer`, which is `inner` or a statement around it.
Edit unwrapped(const Module& module, const Node& outer, const Node& inner) {
  const Node body = inner.field("body");
  const Node header = inner.named_children().front();
  const std::size_t header_end = whole_lines(module.text(), header.span()).end;
  if (body.span().begin < header_end) return {outer.span(), std::string(body.text())};
  const Span lines = whole_lines(module.text(), outer.span());
  const std::string indentation = module.indentation(outer);
  std::string comments;
  outer.walk([&](const Node& node) {
    if (node.is_comment() && node.span().begin < header_end)
      comments += fmt::format("{}{}\n", indentation, node.text());
    return node.span().begin < header_end;
  });
  return {lines, comments + moved_lines(module, {header_end, lines.end},
                                        module.indentation(body.named_children().front()), indentation)};
}

// Whether only pytest calls the function, so that it can take more parameters.
bool takes_fixtures(const RuleInput& input, const Node& function) {
  static const Regex transparent(R"(@(\w+\.)*(patch|skip|skipIf|skipUnless|mark)\b)");
  const std::string_view name = function.field("name").text();
  const auto is_plain = [](const Node& node) { return node.kind() == "identifier"; };
  const auto is_transparent = [](const Node& node) { return transparent.search(node.text()); };
  const Regex use(fmt::format(R"(\.{}\b)", Regex::escape(name)));
  const auto calls_it = [&](const Module* module) { return use.search(module->text()); };
  const Node owner = with_decorators(function).parent().parent();
  const std::vector<Node> parameters = function.field("parameters").named_children();
  return name.starts_with("test") && owner.kind() == "class_definition" && !parameters.empty() &&
         std::ranges::all_of(parameters, is_plain) && std::ranges::all_of(decorators_of(function), is_transparent) &&
         std::ranges::all_of(decorators_of(owner), is_transparent) && std::ranges::none_of(input.modules, calls_it);
}

Edit added_parameters(const Node& function, std::string_view names) {
  const std::size_t end = function.field("parameters").named_children().back().span().end;
  return {{end, end}, fmt::format(", {}", names)};
}

// A decorator's arguments are computed on import, and no case may depend on the one before.
bool is_constant_table(const Node& table) {
  static const Regex range(R"(range\([\d, ]+\))");
  if (range.matches(table.text())) return true;
  return is_one_of(table.kind(), {"list", "tuple"}) && !table.named_children().empty() &&
         !holds_kind(table, {"call", "attribute", "lambda", "list_splat"});
}

void parametrize(const RuleInput& input, const Node& function, Edits& edits) {
  static const Regex leaves_case(R"(\b(break|continue|return|skipTest|SkipTest|request)\b)");
  const Module& module = input.module;
  std::vector<Node> statements = function.field("body").named_children();
  if (!statements.empty() && is_docstring(statements[0])) statements.erase(statements.begin());
  if (statements.empty() || statements.size() > 2 || statements.back().kind() != "for_statement") return;
  const Node loop = statements.back();
  const std::vector<Node> body = loop.field("body").named_children();
  if (body.size() != 1 || !subtest_call(input, body[0]) || loop.field("alternative") ||
      leaves_case.search(loop.text()) || !takes_fixtures(input, function))
    return;
  Node table = loop.field("right");
  if (statements.size() == 2) {
    const Node assignment = statements[0].named_children().empty() ? Node() : statements[0].named_children()[0];
    if (assignment.kind() != "assignment" || assignment.field("left").text() != table.text() ||
        has_word(body[0].text(), table.text()))
      return;
    table = assignment.field("right");
  }
  const Node left = loop.field("left");
  Strings names;
  for (const Node& name : left.kind() == "identifier" ? std::vector<Node>{left} : left.named_children()) {
    if (name.kind() != "identifier" || has(names, name.text())) return;
    names.emplace_back(name.text());
  }
  if (!is_constant_table(table) || has_word(table.text(), "self") || (names.size() == 1 && left.kind() != "identifier"))
    return;
  const std::string outer = module.indentation(function), inner = module.indentation(loop);
  const std::string list = join(names, ", ");
  const std::string_view cases = table.text();
  const std::string mark =
      contains(cases, "\n")
          ? fmt::format("@pytest.mark.parametrize(\n{0}\"{1}\",\n{0}{2},\n{3})\n{3}", inner, list, cases, outer)
          : fmt::format("@pytest.mark.parametrize(\"{}\", {})\n{}", list, cases, outer);
  const std::size_t start = with_decorators(function).span().begin;
  input.needs.imports.insert("pytest");
  edits.push_back({{start, start}, mark});
  edits.push_back(added_parameters(function, list));
  if (statements.size() == 2) edits.push_back(module.removal(statements[0]));
  edits.push_back(unwrapped(module, loop, body[0]));
}

}  // namespace

Edits parametrize_loops(const RuleInput& input) {
  Edits edits;
  if (!input.strategy.parametrizes || !contains(input.module.text(), "subTest")) return edits;
  for (const Node& function : input.module.all("function_definition")) parametrize(input, function, edits);
  return edits;
}

Edits convert_subtests(const RuleInput& input) {
  static const Regex skips(R"(\b(skipTest|SkipTest)\b)");
  Edits edits;
  std::set<std::size_t> extended;
  for (const Node& call : input.module.all("call")) {
    if (test_case_member(input.suite, input.module, call.field("function")) != "subTest") continue;
    const Node function = enclosing(call, "function_definition"), statement = enclosing(call, "with_statement");
    if (input.strategy.has_subtests_fixture && takes_fixtures(input, function) &&
        !has_word(function.field("body").text(), "subtests")) {
      if (extended.insert(function.span().begin).second) edits.push_back(added_parameters(function, "subtests"));
      edits.push_back({call.field("function").span(), "subtests.test"});
    } else if (statement && subtest_call(input, statement) == call && !skips.search(statement.text())) {
      // The test now stops at its first failure, and fails whenever it did before. A skip would end all later cases.
      edits.push_back(unwrapped(input.module, statement, statement));
    }
  }
  return edits;
}

}  // namespace regreen::pytest

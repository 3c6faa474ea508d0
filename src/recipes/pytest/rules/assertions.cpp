// TestCase's assertions on values become `assert` statements.

#include "base/regex.h"
#include "recipes/pytest/rules/rule.h"

namespace regreen::pytest {
namespace {

constexpr std::size_t kLineLength = 88;

// In `form`, {0} and {1} are the arguments, and a line may break at a tab.
struct AssertionForm {
  Strings parameters;
  std::string form;
  Tightness tightness = Tightness::any;
  std::string type;  // that both arguments must have
};

const std::map<std::string, AssertionForm, std::less<>>& assertion_forms() {
  constexpr Tightness kCompared = Tightness::comparison;
  static const std::map<std::string, AssertionForm, std::less<>> forms = {
      {"assertEqual", {{"first", "second"}, "{0}\t== {1}", kCompared}},
      {"assertNotEqual", {{"first", "second"}, "{0}\t!= {1}", kCompared}},
      {"assertTrue", {{"expr"}, "{0}"}},
      {"assertFalse", {{"expr"}, "not {0}", Tightness::negation}},
      {"assertIs", {{"expr1", "expr2"}, "{0}\tis {1}", kCompared}},
      {"assertIsNot", {{"expr1", "expr2"}, "{0}\tis not {1}", kCompared}},
      {"assertIsNone", {{"obj"}, "{0} is None", kCompared}},
      {"assertIsNotNone", {{"obj"}, "{0} is not None", kCompared}},
      {"assertIn", {{"member", "container"}, "{0}\tin {1}", kCompared}},
      {"assertNotIn", {{"member", "container"}, "{0}\tnot in {1}", kCompared}},
      {"assertLess", {{"a", "b"}, "{0}\t< {1}", kCompared}},
      {"assertLessEqual", {{"a", "b"}, "{0}\t<= {1}", kCompared}},
      {"assertGreater", {{"a", "b"}, "{0}\t> {1}", kCompared}},
      {"assertGreaterEqual", {{"a", "b"}, "{0}\t>= {1}", kCompared}},
      {"assertIsInstance", {{"obj", "cls"}, "isinstance({0}, {1})"}},
      {"assertNotIsInstance", {{"obj", "cls"}, "not isinstance({0}, {1})"}},
      {"assertIsSubclass", {{"cls", "superclass"}, "issubclass({0}, {1})"}},
      {"assertNotIsSubclass", {{"cls", "superclass"}, "not issubclass({0}, {1})"}},
      {"assertHasAttr", {{"obj", "name"}, "hasattr({0}, {1})"}},
      {"assertNotHasAttr", {{"obj", "name"}, "not hasattr({0}, {1})"}},
      {"assertStartsWith", {{"s", "prefix"}, "{0}.startswith({1})", Tightness::primary}},
      {"assertNotStartsWith", {{"s", "prefix"}, "not {0}.startswith({1})", Tightness::primary}},
      {"assertEndsWith", {{"s", "suffix"}, "{0}.endswith({1})", Tightness::primary}},
      {"assertNotEndsWith", {{"s", "suffix"}, "not {0}.endswith({1})", Tightness::primary}},
      {"assertRegex", {{"text", "expected_regex"}, "re.search({1}, {0})"}},
      {"assertNotRegex", {{"text", "unexpected_regex"}, "not re.search({1}, {0})"}},
      {"assertListEqual", {{"list1", "list2"}, "{0}\t== {1}", kCompared, "list"}},
      {"assertTupleEqual", {{"tuple1", "tuple2"}, "{0}\t== {1}", kCompared, "tuple"}},
      {"assertDictEqual", {{"d1", "d2"}, "{0}\t== {1}", kCompared, "dict"}},
      {"assertMultiLineEqual", {{"first", "second"}, "{0}\t== {1}", kCompared, "str"}},
      {"assertSetEqual", {{"set1", "set2"}, "{0}\t== {1}", kCompared}},
      {"assertSequenceEqual", {{"seq1", "seq2"}, "_same_sequence({0}, {1})"}},
      {"assertCountEqual", {{"first", "second"}, "_same_items({0}, {1})"}},
      {"assertDictContainsSubset", {{"subset", "dictionary"}, "{0}.items()\t<= {1}.items()", Tightness::primary}},
      {"assertAlmostEqual", {{"first", "second"}, "_almost_equal({0}, {1}{2})"}},
      {"assertNotAlmostEqual", {{"first", "second"}, "_not_almost_equal({0}, {1}{2})"}},
  };
  return forms;
}

std::string_view current_name(std::string_view name) {
  static const std::map<std::string_view, std::string_view> aliases = {
      {"assertEquals", "assertEqual"},
      {"failUnlessEqual", "assertEqual"},
      {"assertNotEquals", "assertNotEqual"},
      {"failIfEqual", "assertNotEqual"},
      {"assert_", "assertTrue"},
      {"failUnless", "assertTrue"},
      {"failIf", "assertFalse"},
      {"assertAlmostEquals", "assertAlmostEqual"},
      {"failUnlessAlmostEqual", "assertAlmostEqual"},
      {"assertNotAlmostEquals", "assertNotAlmostEqual"},
      {"failIfAlmostEqual", "assertNotAlmostEqual"},
      {"assertRegexpMatches", "assertRegex"},
      {"assertNotRegexpMatches", "assertNotRegex"},
      {"assertItemsEqual", "assertCountEqual"},
  };
  return aliases.contains(name) ? aliases.at(name) : name;
}

bool is_given(const Node& argument) { return argument && argument.kind() != "none"; }

bool is_number(const Node& node) {
  return is_one_of((node.kind() == "unary_operator" ? node.field("argument") : node).kind(), {"integer", "float"});
}

bool is_evidently(const Node& node, const std::string& type) {
  if (node.kind() == "call")
    return node.field("function").text() == (type == "list" ? "sorted" : type) || node.field("function").text() == type;
  return type == "str" ? node.kind().ends_with("string") : node.kind().starts_with(type);
}

// `arguments` are first, second, places, msg and delta.
std::string closeness(const AssertionForm& form, const std::vector<Node>& arguments) {
  const Node &places = arguments[2], &delta = arguments[4];
  // unittest first tries ==, which matters for infinities and for values that cannot be subtracted.
  const bool is_plain = (is_number(arguments[0]) || is_number(arguments[1])) &&
                        (!is_given(places) || is_number(places)) && (!is_given(delta) || is_number(delta));
  if (is_plain && form.form.starts_with("_almost")) {
    const std::string distance =
        fmt::format("abs({} - {})", operand(arguments[0], Tightness::sum), operand(arguments[1], Tightness::sum));
    return is_given(delta) ? fmt::format("{} <= {}", distance, delta.text())
                           : fmt::format("round({}, {}) == 0", distance, is_given(places) ? places.text() : "7");
  }
  return fmt::format(
      fmt::runtime(form.form), operand(arguments[0]), operand(arguments[1]),
      (is_given(places) ? ", places=" + operand(places) : "") + (is_given(delta) ? ", delta=" + operand(delta) : ""));
}

std::string condition_of(const AssertionForm& form, const std::vector<Node>& arguments, std::string_view gap,
                         Needs& needs) {
  Strings operands(2);
  for (std::size_t i = 0; i < form.parameters.size(); ++i) {
    const bool checks_type = !form.type.empty() && !is_evidently(arguments[i], form.type);
    operands[i] = checks_type ? fmt::format("_of_type({}, {})", form.type, operand(arguments[i]))
                              : operand(arguments[i], form.tightness);
    if (checks_type) needs.helpers.insert("_of_type");
  }
  std::string condition = contains(form.form, "{2}")
                              ? closeness(form, arguments)
                              : fmt::format(fmt::runtime(replace_all(form.form, "\t", gap)), operands[0], operands[1]);
  if (form.form.starts_with('_') && condition.starts_with('_'))
    needs.helpers.insert(form.form.substr(0, form.form.find('(')));
  if (contains(form.form, "re.search")) needs.imports.insert("re");
  return condition;
}

// The comments between a call's arguments, as lines to put before its statement.
std::string comments_between(const Node& list, const std::string& indentation) {
  std::string lines;
  list.walk([&](const Node& node) {
    if (node.is_comment()) lines += fmt::format("{}\n{}", node.text(), indentation);
    return node == list;
  });
  return lines;
}

std::optional<Edit> assertion_edit(const RuleInput& input, const Node& call, const AssertionForm& form) {
  const Module& module = input.module;
  const bool is_returned = call.parent().kind() == "return_statement" && module.has_own_lines(call.parent());
  const Node statement = is_returned ? call.parent() : statement_of(call);
  Strings parameters = form.parameters;
  const bool has_tolerance = contains(form.form, "{2}");
  append(parameters, has_tolerance ? Strings{"places", "msg", "delta"} : Strings{"msg"});
  const auto bound = bound_arguments(call, parameters);
  if (!statement || !bound || !(*bound)[0] || !(*bound)[form.parameters.size() - 1]) return std::nullopt;

  const std::string outer = module.indentation(statement), inner = outer + module.indentation_step(statement);
  const std::string comments = comments_between(call.field("arguments"), outer);
  if (!comments.empty() && !module.has_own_lines(statement)) return std::nullopt;
  const Node& message = (*bound)[has_tolerance ? 3 : form.parameters.size()];
  const std::string tail = is_given(message) ? ", " + operand(message) : "";
  std::string condition = condition_of(form, *bound, " ", input.needs);
  const bool is_long =
      contains(condition, "\n") || outer.size() + std::string_view("assert ").size() + condition.size() > kLineLength;
  const bool was_wrapped =
      contains(call.text(), "\n") && (!contains(condition, "\n") || (*bound)[0].line() > call.line());
  if (is_long && was_wrapped) {
    if (contains(condition, "\n") || inner.size() + condition.size() > kLineLength)
      condition = condition_of(form, *bound, "\n" + inner, input.needs);
    condition = fmt::format("(\n{}{}\n{})", inner, condition, outer);
  }
  const bool ends_function = statement.parent().parent().kind() == "function_definition" &&
                             statement.parent().named_children().back() == statement;
  return Edit{statement.span(), fmt::format("{}assert {}{}{}", comments, condition, tail,
                                            is_returned && !ends_function ? "\n" + outer + "return" : "")};
}

}  // namespace

bool is_assertion_method(std::string_view name) {
  static const Regex context("assert(Raises|Warns)(Regexp?)?|failUnlessRaises|assert(No)?Logs");
  return assertion_forms().contains(current_name(name)) || context.matches(name);
}

Edits convert_assertions(const RuleInput& input) {
  Edits edits;
  for (const Node& call : input.module.all("call")) {
    const std::string member = test_case_member(input.suite, input.module, call.field("function"));
    const auto form = assertion_forms().find(current_name(member));
    if (form == assertion_forms().end()) continue;
    if (auto edit = assertion_edit(input, call, form->second)) edits.push_back(std::move(*edit));
  }
  return edits;
}

}  // namespace regreen::pytest

// Code that tells unittest what to run: load_tests(), functions that build a suite, and the end of a script.

#include "base/regex.h"
#include "recipes/pytest/rules/rule.h"

namespace regreen::pytest {
namespace {

// The call that makes a suite of doctests, if the statement is `tests.addTests(that call)`.
Node added_doctests(const Module& module, const Node& statement, std::string_view tests) {
  static const Regex adds(R"((\w+)\.addTests?)");
  const Node call = statement.kind() == "expression_statement" ? statement.named_children().front() : Node();
  const std::vector<Node> arguments = call.field("arguments").named_children();
  std::string_view receiver;
  if (!adds.matches(call.field("function").text(), &receiver) || receiver != tests || arguments.size() != 1) return {};
  const std::string name = module.full_name(arguments[0].field("function"));
  return is_one_of(name, {"doctest.DocTestSuite", "doctest.DocFileSuite"}) ? arguments[0] : Node();
}

bool is_named_anywhere(const RuleInput& input, const Node& function) {
  return std::ranges::any_of(input.modules, [&](const Module* module) {
    return std::ranges::any_of(module->all("identifier"), [&](const Node& name) {
      return name.text() == function.field("name").text() && (module != &input.module || !function.holds(name));
    });
  });
}

// Whether the code does nothing but gather TestCase classes of this file, and run them.
bool only_runs_own_classes(const Module& module, const Node& code) {
  static const Regex gathering(R"((.*\.)?(TestSuite|TestLoader|makeSuite|loadTestsFromTestCase|addTests?|)"
                               R"(TextTestRunner|run|wasSuccessful|exit|main|(test_)?suite))");
  bool uses_unittest = false, does_more = false;
  code.walk([&](const Node& node) {
    uses_unittest |= !module.unittest_name(node).empty();
    does_more |= node.kind() == "call" && !gathering.matches(node.field("function").text());
    return !does_more;
  });
  return uses_unittest && !does_more;
}

}  // namespace

Node load_tests_in(const Module& module) {
  for (const Node& function : module.all("function_definition")) {
    if (function.field("name").text() == "load_tests" && !enclosing(function, "class_definition")) return function;
  }
  return {};
}

std::optional<std::string> test_in_place_of(const Module& module, const Node& load_tests) {
  const std::vector<Node> parameters = load_tests.field("parameters").named_children();
  std::vector<Node> statements = load_tests.field("body").named_children();
  if (parameters.size() != 3 || statements.size() < 2 || !decorators_of(load_tests).empty()) return std::nullopt;
  const std::string_view tests = parameters[1].text();
  if (statements.back().text() != fmt::format("return {}", tests)) return std::nullopt;
  Edits edits = {module.removal(statements.back())};
  statements.pop_back();
  for (const Node& statement : statements) {
    if (is_docstring(statement) || statement.kind().starts_with("import_")) continue;
    const Node suite = added_doctests(module, statement, tests);
    if (!suite) return std::nullopt;
    edits.push_back({statement.span(), fmt::format("_run_doctests({})", suite.text())});
  }
  edits.push_back({{0, load_tests.field("parameters").span().end},
                   fmt::format("def {}()", Module::unused_name(module.root(), "test_doctests"))});
  const std::size_t end = whole_lines(module.text(), load_tests.span()).end;
  return std::string(trim(apply_edits(std::string_view(module.text()).substr(0, end), edits)));
}

Edits convert_load_tests(const RuleInput& input) {
  const Node function = load_tests_in(input.module);
  auto test = test_in_place_of(input.module, function);
  if (!test) return {};
  input.needs.helpers.insert("_run_doctests");
  return {{function.span(), std::move(*test)}};
}

Edits remove_main(const RuleInput& input) {
  Edits edits;
  for (const Node& guard : input.module.root().named_children()) {
    if (guard.kind() == "if_statement" && has_word(guard.field("condition").text(), "__name__") &&
        !guard.field("alternative") && only_runs_own_classes(input.module, guard))
      return {input.module.removal(guard)};
  }
  for (const Node& call : input.module.all("call")) {
    if (input.module.unittest_name(call.field("function")) != "main" || !statement_of(call)) continue;
    input.needs.imports.insert("pytest");
    edits.push_back({call.span(), "raise SystemExit(pytest.main([__file__]))"});
  }
  return edits;
}

Edits remove_suite_functions(const RuleInput& input) {
  for (const Node& function : input.module.root().named_children()) {
    // pytest takes test_suite() for a test, and no test may go.
    const std::string_view name = function.field("name").text();
    if (function.kind() == "function_definition" && contains(lowercase(name), "suite") && !name.starts_with("test") &&
        only_runs_own_classes(input.module, function) && !is_named_anywhere(input, function))
      return {input.module.removal(function)};
  }
  return {};
}

}  // namespace regreen::pytest

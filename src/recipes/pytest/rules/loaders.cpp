// Code that tells unittest what to run: load_tests(), code that builds a suite, and the end of a script.

#include "base/regex.h"
#include "recipes/pytest/rules/rule.h"
#include "syntax/references.h"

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

using Names = std::set<std::string_view>;

// The statements at the top of a file whose only job is to load or run its tests, and the names that they define.
struct Runner {
  std::vector<Node> code;
  Names names;
};

// Whether each call in the code only gathers TestCase classes of this file, or runs them.
bool only_runs_own_classes(const Node& code, const Names& names) {
  static const Regex gathering(R"((?s)(.*\.)?(TestSuite|TestLoader|makeSuite|loadTestsFromTestCase|addTests?|)"
                               R"(TextTestRunner|run|wasSuccessful|exit|SystemExit|main)|map|int|len)");
  static const Regex by_name(R"((?s)(.*\.)?(loadTestsFrom(Module|Name)|findTestCases|import_module|__import__))");
  bool does_more = false;
  code.walk([&](const Node& node) {
    if (node.kind() != "call") return !does_more;
    const std::string_view function = node.field("function").text();
    const bool is_own = by_name.matches(function) && has_word(node.field("arguments").text(), "__name__");
    does_more |= !is_own && !gathering.matches(function) && !names.contains(function);
    return !does_more;
  });
  return !does_more;
}

// The name that a statement at the top of a file defines, or "".
std::string_view name_defined_by(const Node& statement) {
  if (statement.kind() != "expression_statement") return statement.field("name").text();
  return statement.named_children().front().field("left").text();
}

bool has_form_of_runner(const Node& statement) {
  const std::string_view kind = statement.kind(), name = name_defined_by(statement);
  // pytest takes test_suite() for a test, and no test may go.
  if (kind == "function_definition")
    return (contains(lowercase(name), "suite") || is_one_of(name, {"main", "_main", "run_tests", "runtests"})) &&
           !name.starts_with("test");
  if (kind == "if_statement")
    return has_word(statement.field("condition").text(), "__name__") && !statement.field("alternative");
  return is_one_of(kind, {"expression_statement", "for_statement"}) && !contains(name, ".") &&
         holds_kind(statement, {"call", "attribute"});
}

bool uses_runner(const Module& module, const Node& code, const Names& names) {
  static const Regex machinery(R"(TestSuite|TestLoader|defaultTestLoader|makeSuite|findTestCases|TextTestRunner|main)");
  bool found = false;
  code.walk([&](const Node& node) {
    found |=
        machinery.matches(module.unittest_name(node)) || (node.kind() == "identifier" && names.contains(node.text()));
    return !found;
  });
  return found;
}

// Whether anything but `code` needs the name, in this module or in one that is converted with it.
bool is_needed_elsewhere(const RuleInput& input, std::string_view name, const std::vector<Node>& code) {
  const auto is_other_use = [&](const Node& node) {
    return node.text() == name && node.parent().field("attribute") != node &&
           std::ranges::none_of(code, [&](const Node& statement) { return statement.holds(node); });
  };
  const std::string dotted = fmt::format("{}.{}", module_name(input.module.path()), name);
  const auto takes_it = [&](const Module* other) {
    return other != &input.module &&
           (contains(other->text(), dotted) ||
            std::ranges::any_of(other->imports(), [&](const auto& entry) { return entry.second.ends_with(dotted); }));
  };
  return std::ranges::any_of(input.module.all("identifier"), is_other_use) ||
         std::ranges::any_of(input.modules, takes_it);
}

Runner runner_of(const Module& module) {
  Runner runner;
  for (const Node& statement : module.root().named_children()) {
    if (!has_form_of_runner(statement) || !only_runs_own_classes(statement, runner.names) ||
        !uses_runner(module, statement, runner.names))
      continue;
    runner.code.push_back(statement);
    if (const std::string_view name = name_defined_by(statement); !name.empty()) runner.names.insert(name);
  }
  return runner;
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

bool is_own_suite(const Module& module, std::string_view name) {
  return contains(lowercase(name), "suite") && runner_of(module).names.contains(name);
}

// The last statement goes first, so that those which remain are still known by the names that they use.
Edits remove_runners(const RuleInput& input) {
  Runner runner = runner_of(input.module);
  std::vector<Node>& code = runner.code;
  // A name that must stay keeps all but the block for a script, since the rest may build its value.
  if (std::ranges::any_of(runner.names, [&](std::string_view name) { return is_needed_elsewhere(input, name, code); }))
    std::erase_if(code, [](const Node& statement) { return statement.kind() != "if_statement"; });
  return code.empty() ? Edits() : Edits{input.module.removal(code.back())};
}

Edits convert_main(const RuleInput& input) {
  Edits edits;
  for (const Node& call : input.module.all("call")) {
    if (input.module.unittest_name(call.field("function")) != "main" || !statement_of(call)) continue;
    input.needs.imports.insert("pytest");
    edits.push_back({call.span(), "raise SystemExit(pytest.main([__file__]))"});
  }
  return edits;
}

}  // namespace regreen::pytest

// Other names for assertions, as in `eq = self.assertEqual`. Only a call that is a statement can become an `assert`.

#include "recipes/pytest/rules/rule.h"

namespace regreen::pytest {

Edits inline_aliases(const RuleInput& input) {
  Edits edits;
  for (const Node& assignment : input.module.all("assignment")) {
    const Node name = assignment.field("left"), method = assignment.field("right");
    const Node statement = statement_of(assignment), function = enclosing(assignment, "function_definition");
    if (!statement || !function || name.kind() != "identifier" ||
        !is_assertion_method(test_case_member(input.suite, input.module, method)))
      continue;
    Edits own = {input.module.removal(statement)};
    bool is_only_called = true;
    function.walk([&](const Node& node) {
      if (node.kind() != "identifier" || node.text() != name.text() || node == name) return true;
      const Node parent = node.parent();
      if (parent.kind() == "attribute" && parent.field("attribute") == node) return true;
      is_only_called &= parent.kind() == "call";
      own.push_back({node.span(), std::string(method.text())});
      return true;
    });
    if (is_only_called) append(edits, own);
  }
  return edits;
}

Edits convert_lambdas(const RuleInput& input) {
  const Module& module = input.module;
  Edits edits;
  for (const Node& lambda : module.all("lambda")) {
    const Node assignment = lambda.parent(), statement = statement_of(assignment), call = lambda.field("body");
    if (assignment.kind() != "assignment" || !statement || !module.has_own_lines(statement) ||
        !is_assertion_method(test_case_member(input.suite, module, call.field("function"))))
      continue;
    const Node target = assignment.field("left");
    const bool is_member = target.kind() == "attribute";
    if (!is_member && target.kind() != "identifier") continue;
    const std::string name =
        is_member ? Module::unused_name(module.root(), fmt::format("_{}", target.field("attribute").text()))
                  : std::string(target.text());
    const std::string outer = module.indentation(statement);
    std::string code = fmt::format("def {}({}):\n{}{}return {}", name, lambda.field("parameters").text(), outer,
                                   module.indentation_step(statement), call.text());
    if (is_member) code += fmt::format("{}{}{} = {}", outer.empty() ? "\n\n\n" : "\n\n", outer, target.text(), name);
    edits.push_back({statement.span(), std::move(code)});
  }
  return edits;
}

}  // namespace regreen::pytest

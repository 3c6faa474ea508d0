// A local name for an assertion method, as in `eq = self.assertEqual`, gives way to the method itself.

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

}  // namespace regreen::pytest

// Under Jest, `import * as name` gives a plain object. Under Vitest, its properties cannot be assigned to, and those of
// a package cannot be spied on either.

#include "recipes/vitest/rules/rule_list.h"

namespace regreen::vitest {
namespace {

// The module that an expression is the namespace of, or "".
std::string module_of_namespace(const JestFile& file, const Node& expression) {
  const js::Binding* binding = file.bindings().of(js::unwrapped(expression));
  return binding != nullptr && binding->name.parent().kind() == "namespace_import" ? binding->module() : "";
}

void copy_package_exports(JestFile& file, const std::string& module) {
  if (module.empty() || file.graph().is_local(module) || has(automatic_mocks(file.settings()), module)) return;
  const bool is_mocked = std::ranges::any_of(file.calls(), [&](const js::Call& call) {
    return is_module_mock(file, call) && js::string_value(call[0]) == module;
  });
  if (is_mocked || !file.graph().requirer_of(module).empty()) return;
  file.add_preamble(
      fmt::format("// A copy of the exports, which tests can change.\n"
                  "{0}.mock('{1}', async () => ({{ ...(await {0}.importActual('{1}')) }}));\n",
                  file.import_value("vi"), module));
}

}  // namespace

void rewrite_namespace_writes(JestFile& file) {
  for (const auto& call : file.calls())
    if (file.jest_method(call) == "spyOn") copy_package_exports(file, module_of_namespace(file, call[0]));

  for (const auto& assignment : js::all_of_kind(file.source().root(), "assignment_expression")) {
    const Node target = js::unwrapped(assignment.field("left"));
    const Node value = assignment.field("right");
    const std::string module = module_of_namespace(file, target.field("object"));
    // Object.defineProperty() has another result than an assignment.
    if (module.empty() || target.kind() != "member_expression" || assignment.parent().kind() != "expression_statement")
      continue;
    copy_package_exports(file, module);
    file.replace(
        {assignment.span().begin, value.span().begin},
        file.in_file_style(fmt::format("Object.defineProperty({}, '{}', {{ configurable: true, value: ",
                                       js::unwrapped(target.field("object")).text(), js::property_of(target))));
    file.wrap(assignment.span(), "", " })");
  }
}

}  // namespace regreen::vitest

// The types in the `jest` namespace.

#include "recipes/vitest/rules/rule_list.h"

namespace regreen::vitest {

// @types/jest takes a result and a list of parameters. @jest/globals and Vitest take a function's type.
void rewrite_mock_type_arguments(JestFile& file, const Node& jest, const Node& arguments) {
  const js::Nodes types = arguments.named_children();
  if (types.empty()) return;
  const bool is_function_type =
      file.bindings().of(jest) != nullptr || js::is_one_of(types[0].kind(), {"function_type", "type_query"});
  if (types.size() == 1 && is_function_type) return;
  file.wrap(types[0].span(), fmt::format("(...args: {}) => ", types.size() > 1 ? types[1].text() : "any[]"), "");
  file.replace({types[0].span().end, types.back().span().end}, "");
}

void rewrite_jest_type(JestFile& file, const Node& type) {
  const std::string name(type.field("name").text());
  if (js::is_one_of(name, {"Mock", "MockInstance", "SpyInstance"}))
    rewrite_mock_type_arguments(file, type.field("module"), type.parent().field("type_arguments"));

  if (js::is_one_of(name, {"Mock", "Mocked", "MockedClass", "MockedFunction", "MockedObject"})) {
    file.replace(type.span(), file.import_type(name));
  } else if (js::is_one_of(name, {"MockInstance", "Spied", "SpiedClass", "SpiedFunction", "SpyInstance"})) {
    file.replace(type.span(), file.import_type("MockInstance"));
  } else if (name == "MockedFn") {
    file.replace(type.span(), file.import_type("MockedFunction"));
  } else if (name == "DoneCallback") {
    file.replace(type.span(), "{ (error?: unknown): void; fail(error?: unknown): void }");
  } else {
    file.add_obstacle(type, "a type of Jest's", fmt::format("Vitest has no equivalent of the type `jest.{}`.", name));
  }
}

}  // namespace regreen::vitest

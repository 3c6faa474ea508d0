// Where Vitest's mock functions differ from Jest's: `new`, and resetting.

#include <cctype>

#include "recipes/vitest/rules/rule_list.h"

namespace regreen::vitest {
namespace {

// The mock that a chain such as `mock.mockClear().mockReturnValue(1)` starts from.
Node first_in_chain(const JestFile& file, const Node& expression) {
  const js::Call call = js::call_at(expression);
  if (file.jest_method(call) == "mocked") return first_in_chain(file, call[0]);
  return call.object && call.name.starts_with("mock") ? first_in_chain(file, call.object) : js::unwrapped(expression);
}

std::string last_name_in(const Node& expression) {
  return expression.kind() == "identifier" ? std::string(expression.text()) : js::property_of(expression);
}

// The name by which other code reaches a mock, and "default" for a factory's result.
std::string name_of_mock(const JestFile& file, const js::Call& call) {
  const Node first = first_in_chain(file, call.node);
  const js::Call maker = js::call_at(resolved(file, first));
  if (file.jest_method(maker) == "spyOn") return js::string_value(maker[1]).value_or("");
  if (!js::call_at(first)) return last_name_in(first);
  Node last = call.node;
  while (const js::Call next = js::call_on(last)) last = next.node;
  const Node holder = js::with_wrappers(last).parent();
  if (holder.kind() == "pair") return js::key_of(holder);
  if (holder.kind() == "variable_declarator") return last_name_in(holder.field("name"));
  if (holder.kind() == "assignment_expression") return last_name_in(js::unwrapped(holder.field("left")));
  return is_module_mock(file, js::call_taking(js::function_around(last))) ? "default" : "";
}

bool may_be_constructed(JestFile& file, const js::Call& call, const js::Nodes& results) {
  const std::string name = name_of_mock(file, call);
  if (name.empty()) return false;
  // The `new` may be in a package, or under another name.
  const bool is_named_as_class = (name == "default" && call[0].kind() == "arrow_function") ||
                                 std::isupper(static_cast<unsigned char>(name.front())) != 0 ||
                                 (name.starts_with("mock") && call.name == "fn");
  const bool gives_object =
      std::ranges::any_of(results, [&](const Node& result) { return resolved(file, result).kind() == "object"; });
  return (is_named_as_class && gives_object) || file.graph().is_constructed(name);
}

void turn_into_function(JestFile& file, const Node& arrow) {
  const Node body = arrow.field("body");
  file.wrap(arrow.span(), "function ", "");
  if (const Node only = arrow.field("parameter")) file.wrap(only.span(), "(", ")");
  for (const auto& token : arrow.children())
    if (token.kind() == "=>") file.replace({token.span().begin, body.span().begin}, "");
  if (body.kind() != "statement_block") file.wrap(body.span(), "{ return ", "; }");
}

// Whether the file shows that the mock is a spy, or was made with an implementation.
bool has_first_implementation(const JestFile& file, const Node& mock) {
  const Node first = first_in_chain(file, mock);
  const js::Binding* variable = file.bindings().of(first);
  return std::ranges::any_of(variable != nullptr ? variable->values() : js::Nodes{first}, [&](const Node& value) {
    const js::Call maker = js::call_at(first_in_chain(file, value));
    return file.jest_method(maker) == "spyOn" || (file.jest_method(maker) == "fn" && maker[0]);
  });
}

}  // namespace

// Vitest 4 calls a mock's implementation with `new`, which neither an arrow function nor mockReturnValue allows.
void rewrite_mocked_constructors(JestFile& file) {
  for (const auto& call : file.calls()) {
    if (js::is_one_of(call.name, {"mockReturnValue", "mockReturnValueOnce"}) && call.object &&
        js::is_one_of(call[0].kind(), {"object", "identifier"}) && may_be_constructed(file, call, {call[0]})) {
      file.replace(call.callee.field("property").span(), replace_all(call.name, "ReturnValue", "Implementation"));
      // Each call gives the same object, as it did before.
      file.wrap(call[0].span(), "((instance) => function () { return instance; })(", ")");
    }
    const Node arrow = call[0];
    if (arrow.kind() != "arrow_function" || has_token(arrow, "async")) continue;
    if (file.jest_method(call) != "fn" && !call.name.starts_with("mockImplementation")) continue;
    if (js::all_of_kind(arrow, "this").empty() && may_be_constructed(file, call, js::results_of(arrow)))
      turn_into_function(file, arrow);
  }
}

// After a reset, Jest's mock returns undefined. Vitest's runs the argument of `vi.fn`, or the method that it spies on.
// This mends the cases that one file shows, so that they are found in a project without strict_matchers.mjs too.
void rewrite_mock_resets(JestFile& file) {
  constexpr const char* kCause = "a reset that keeps the implementation";
  const bool calls_reset_all = file.calls_jest({"resetAllMocks"});
  for (const auto& call : file.calls()) {
    if ((calls_reset_all || file.settings().resets_mocks) && file.jest_method(call) == "fn" && call[0]) {
      file.wrap(call.node.field("arguments").span(), "().mockImplementation", "");
      if (calls_reset_all) {
        file.add_use(call.node, kCause,
                     "Vitest's reset goes back to the argument of `vi.fn`. Use `vi.fn().mockImplementation(...)`.");
      }
    }
    if (!call.object || call.name != "mockReset") continue;
    const bool is_set_again = js::is_one_of(js::call_on(call.node).name, {"mockImplementation", "mockReturnValue",
                                                                          "mockResolvedValue", "mockRejectedValue"});
    if (is_set_again || !has_first_implementation(file, call.object)) continue;
    file.wrap(call.node.span(), "", fmt::format(".mockImplementation({}.fn())", file.import_value("vi")));
    file.add_use(call.node, kCause,
                 "Vitest's mockReset() goes back to the first implementation. Add `.mockImplementation(vi.fn())`.");
  }
}

}  // namespace regreen::vitest

// Tests and hooks: their names, their parameters and their results.

#include "recipes/vitest/rules/rule_list.h"

namespace regreen::vitest {
namespace {

// A promise's executor would not do: it swallows what the test throws after it has called done().
constexpr std::string_view kWithDone = R"(// Vitest passes no `done` callback. This passes one, and waits for it.
function %{name}(test) {
  return async (...args) => {
    let done;
    const called = new Promise((resolve, reject) => {
      done = (error) => (error ? reject(error) : resolve());
      done.fail = reject;
    });
    await Promise.all([test(...args.slice(0, test.length - 1), done), called]);
  };
}
)";

constexpr std::string_view kTypedWithDone = R"(// Vitest passes no `done` callback. This passes one, and waits for it.
function %{name}(test: (...args: any[]) => unknown) {
  return async (...args: unknown[]) => {
    let done;
    const called = new Promise<void>((resolve, reject) => {
      done = Object.assign((error?: unknown) => (error ? reject(error) : resolve()), { fail: reject });
    });
    await Promise.all([test(...args.slice(0, test.length - 1), done), called]);
  };
}
)";

// The name of a plain parameter. Null for a pattern, a rest parameter and one with a default.
Node parameter_name(const Node& parameter) {
  const bool is_typed = parameter.kind().ends_with("_parameter") && !parameter.field("value");
  const Node name = is_typed ? parameter.field("pattern") : parameter;
  return name.kind() == "identifier" ? name : Node();
}

// How many arguments each row gives, if the table shows it.
std::optional<std::size_t> row_width(const JestFile& file, const js::Call& each) {
  const Node table = resolved(file, each[0]);
  if (table.kind() == "template_string") return 1;
  std::size_t width = 0;
  for (const auto& element : table.kind() == "array" ? table.named_children() : js::Nodes()) {
    const Node row = js::unwrapped(element);
    const bool is_list = row.kind() == "array" && js::all_of_kind(row, "spread_element").empty();
    if (!is_list && !js::is_one_of(row.kind(), {"object", "string", "number", "true", "false", "null"})) return {};
    width = std::max(width, is_list ? row.named_children().size() : 1);
  }
  return width > 0 ? std::optional(width) : std::nullopt;
}

bool takes_done(const JestFile& file, const TestCall& test) {
  if (test.kind == TestCall::none || test.kind == TestCall::group) return false;
  const Node function = resolved(file, test.callback);
  const js::Nodes parameters = js::is_function(function) ? js::parameters_of(function) : js::Nodes();
  const js::Binding* last = parameters.empty() ? nullptr : file.bindings().of(parameter_name(parameters.back()));
  if (last == nullptr) return false;
  if (test.each) {
    const auto width = row_width(file, test.each);
    return width ? parameters.size() > *width : parameters.size() > 1 && last->name.text() == "done";
  }
  // Vitest's context is used only for its properties.
  return last->reads.empty() || std::ranges::any_of(last->reads, [](const Node& read) {
           const Node member = js::member_on(read);
           return !member || js::property_of(member) == "fail";
         });
}

Node use_of_this(const Node& function) {
  Node found;
  function.field("body").walk([&](const Node& node) {
    if (node.kind() == "this" && !found) found = node;
    return node.kind() == "arrow_function" || !(js::is_function(node) || node.kind() == "class_body");
  });
  return found;
}

bool is_mock_setting(const JestFile& file, const js::Call& call) {
  return (call.object && call.name.starts_with("mock")) || js::is_one_of(file.jest_method(call), {"fn", "spyOn"});
}

bool may_give_function(const JestFile& file, const Node& result) {
  const Node value = js::unwrapped(result);
  if (value.kind() == "assignment_expression") return may_give_function(file, value.field("right"));
  const js::Call call = js::call_at(value);
  if (!file.jest_method(call).empty()) return is_mock_setting(file, call);
  return !js::is_one_of(value.kind(), {"string", "template_string", "number", "true", "false", "null", "undefined",
                                       "object", "array", "unary_expression", "update_expression"});
}

void drop_result(JestFile& file, const Node& hook, const Node& result) {
  const Node value = js::unwrapped(result);
  const bool is_assignment = value.kind() == "assignment_expression";
  const bool waits = value.kind() != "await_expression" &&
                     !is_mock_setting(file, js::call_at(is_assignment ? value.field("right") : value));
  if (waits) file.make_async(hook);
  const bool is_operand = js::is_one_of(result.kind(), {"call_expression", "new_expression", "identifier",
                                                        "member_expression", "parenthesized_expression"});
  const Node statement = result.parent();
  if (statement.kind() != "return_statement") {
    file.wrap(result.span(), "{ ", "; }");
  } else {
    file.replace({statement.span().begin, result.span().begin}, "");
    if (hook.field("body").named_children().back() != statement)
      file.wrap(statement.span(), "{ ", statement.text().ends_with(';') ? " return; }" : "; return; }");
  }
  if (waits) file.wrap(result.span(), is_operand ? "await " : "await (", is_operand ? "" : ")");
}

}  // namespace

void rewrite_test_globals(JestFile& file) {
  static const std::map<std::string, std::pair<std::string, std::string>> replacements = {
      {"xit", {"it", ".skip"}},
      {"xtest", {"test", ".skip"}},
      {"fit", {"it", ".only"}},
      {"xdescribe", {"describe", ".skip"}},
      {"fdescribe", {"describe", ".only"}},
      {"fail", {"expect", ".fail"}}};
  for (const auto& name : file.names()) {
    const std::string api = file.api_name(name);
    const Node parent = name.parent();
    const bool is_used = parent.field("function") == name || js::member_on(name) || parent.kind() == "arguments";
    if (api.empty() || !is_used) continue;
    if (const auto found = replacements.find(api); found != replacements.end()) {
      const auto& [object, modifier] = found->second;
      if (file.bindings().of(name) != nullptr || !file.settings().has_globals) file.import_value(object);
      file.replace(name.span(), object + modifier);
      file.add_use(name, "a global of Jest's", fmt::format("Vitest has no `{}`. Use `{}{}`.", api, object, modifier));
    } else if (js::is_one_of(api, {"jasmine", "spyOn", "pending"})) {
      file.add_obstacle(name, "Jasmine's API", fmt::format("Vitest has no `{}`.", api));
    } else if (js::is_one_of(api, {"it", "test"})) {
      for (Node member = js::member_on(name); member; member = js::member_on(member)) {
        if (member.field("property").text() != "failing") continue;
        file.replace(member.field("property").span(), "fails");
        file.add_use(member, "a global of Jest's", "Vitest has no `.failing`. Use `.fails`.");
      }
    }
  }
}

void rewrite_done_callbacks(JestFile& file) {
  for (const auto& call : file.calls()) {
    const TestCall test = file.test_call(call);
    if (test.kind != TestCall::group && test.callback.kind() == "function_expression") {
      if (const Node use = use_of_this(test.callback))
        file.add_obstacle(use, "`this` in a test", "Vitest's tests and hooks share no `this`. Use a variable.");
    }
    if (!takes_done(file, test)) continue;
    const std::string name = file.unused_name("withDone");
    file.wrap(test.callback.span(), fmt::format("{}(", name), ")");
    file.add_preamble(fill(file.is_typescript() ? kTypedWithDone : kWithDone, {{"name", name}}));
    file.add_use(test.callback, "a done callback",
                 "Vitest passes a context in place of `done`, and does not wait. Return a promise.");
  }
}

// Vitest calls a function that a hook returns, as its teardown.
void drop_hook_results(JestFile& file) {
  for (const auto& call : file.calls()) {
    const TestCall hook = file.test_call(call);
    if (hook.kind != TestCall::before_hook || takes_done(file, hook)) continue;
    const Node function = resolved(file, hook.callback);
    js::Nodes results = js::results_of(function);
    std::erase_if(results, [&](const Node& result) { return !may_give_function(file, result); });
    if (js::is_function(js::unwrapped(hook.callback))) {
      for (const auto& result : results) drop_result(file, function, result);
    } else if (hook.callback.kind() == "identifier" && (!results.empty() || !js::is_function(function))) {
      file.wrap(hook.callback.span(), "async () => { await ", "(); }");
    }
  }
}

}  // namespace regreen::vitest

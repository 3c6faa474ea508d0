// `jest.mock()`: its factories, the variables that they read, and root __mocks__.

#include "recipes/vitest/rules/rule_list.h"

namespace regreen::vitest {
namespace {

bool is_single_value(const JestFile& file, const Node& result) {
  const Node whole = resolved(file, result);
  const js::Call assignment = js::call_at(whole);
  const Node value = assignment.is("Object", "assign") ? resolved(file, assignment[0]) : whole;
  js::Call call = js::call_at(value);
  while (call.name.starts_with("mock") && js::call_at(call.object)) call = js::call_at(call.object);
  return js::is_function(value) || file.jest_method(call) == "fn" || js::is_one_of(call.name, {"forwardRef", "memo"}) ||
         js::is_one_of(value.kind(), {"class", "class_declaration", "string", "template_string", "number", "array",
                                      "true", "false", "null"});
}

// Under Jest, the default import of an object without `__esModule` is the object itself.
bool is_own_default(const JestFile& file, const Node& result) {
  const Node value = resolved(file, result);
  if (value.kind() == "new_expression") return true;
  return value.kind() == "object" && std::ranges::none_of(value.named_children(), [&](const Node& member) {
           return js::is_one_of(js::key_of(member), {"__esModule", "default"});
         });
}

void add_own_default(JestFile& file, const Node& result) {
  const std::string name = file.unused_name("mocked");
  const std::string rest = fmt::format("; return {{ ...{0}, default: {0} }}", name);
  const Node statement = result.parent();
  if (statement.kind() != "return_statement") {
    file.wrap(result.span(), fmt::format("{{ const {} = ", name), rest + "; }");
    return;
  }
  if (statement.parent().kind() != "statement_block") file.wrap(statement.span(), "{ ", " }");
  file.replace({statement.span().begin, result.span().begin}, fmt::format("const {} = ", name));
  file.wrap(result.span(), "", rest);
}

// Under Jest, an export that a factory lacks is undefined. Vitest throws when it is read.
void add_missing_exports(JestFile& file, const Node& result, const std::set<std::string>& names) {
  const Node object = resolved(file, result);
  if (object.kind() != "object") return;
  const std::string& text = file.source().text();
  const js::Nodes members = object.named_children();
  const Node first = members.empty() ? object.children().back() : members.front();
  const std::string gap =
      first.line() == object.line()
          ? " "
          : fmt::format("\n{}", indentation_of(file.source().text(whole_lines(text, first.span()))));
  std::string added;
  for (const auto& name : names) {
    if (name != "default" || !is_own_default(file, result)) added += fmt::format("{}: undefined,{}", name, gap);
  }
  file.wrap({first.span().begin, object.span().end - 1}, file.in_file_style(added), "");
}

using Variables = std::set<const js::Binding*>;

// Adds a variable and those that its value needs. False if it needs something that cannot run before the imports.
bool gather_hoistable(const JestFile& file, const js::Binding& variable, Variables& gathered) {
  if (!gathered.insert(&variable).second) return true;
  const Node value = variable.initial();
  const Node statement = variable.declaration.parent();
  if (variable.declaration.kind() != "variable_declarator" || !value || statement.parent().kind() != "program" ||
      statement.named_children().size() != 1 || !js::all_of_kind(value, "await_expression").empty())
    return false;
  if (file.jest_method(js::call_at(value)) == "hoisted") return true;
  for (const auto& call : js::calls_in(value))
    if (call.name.starts_with("require")) return false;
  // JSX is compiled to calls of an import.
  for (const char* kind : {"jsx_element", "jsx_self_closing_element"}) {
    for (const auto& element : js::all_of_kind(value, kind))
      if (!value.holds(js::function_around(element))) return false;
  }
  return std::ranges::all_of(js::names_in(value), [&](const Node& name) {
    const js::Binding* needed = file.bindings().of(name);
    // What a function reads, it reads later.
    return needed == nullptr || name.kind() == "type_identifier" || value.holds(js::function_around(name)) ||
           !file.api_name(name).empty() || gather_hoistable(file, *needed, gathered);
  });
}

}  // namespace

bool is_module_mock(const JestFile& file, const js::Call& call) {
  return js::is_one_of(file.jest_method(call), {"mock", "doMock", "unstable_mockModule"});
}

bool gives_single_value(const JestFile& file, const Node& factory) {
  return std::ranges::any_of(js::results_of(js::unwrapped(factory)),
                             [&](const Node& result) { return is_single_value(file, result); });
}

Strings automatic_mocks(const JestSettings& settings) {
  Strings packages = settings.root_mocks;
  // Jest mocks Node's own modules only when it is told to.
  static const Strings built_in = split(
      "assert buffer child_process cluster crypto dgram dns events fs http http2 https module net os path perf_hooks "
      "process querystring readline stream timers tls tty url util v8 vm worker_threads zlib",
      ' ');
  std::erase_if(packages, [](const std::string& name) { return has(built_in, name.substr(0, name.find('/'))); });
  return packages;
}

// A factory runs during the imports. A variable that only its functions read later can stay where it is, unless it is
// a constant, which babel-jest hoists.
void hoist_mock_variables(JestFile& file) {
  Variables hoisted;
  for (const auto& call : file.calls()) {
    if (file.jest_method(call) != "mock" || js::function_around(call.node)) continue;
    for (const auto& name : js::names_in(call[1])) {
      const js::Binding* variable = file.bindings().of(name);
      if (variable == nullptr || variable->scope.kind() != "program") continue;
      const bool is_constant = js::calls_in(variable->initial()).empty() && variable->assignments.empty();
      if (js::function_around(name) != call[1] && !is_constant) continue;
      Variables gathered;
      if (gather_hoistable(file, *variable, gathered)) hoisted.merge(gathered);
    }
  }
  for (const js::Binding* variable : hoisted) {
    const Node value = variable->initial();
    if (file.jest_method(js::call_at(value)) == "hoisted") continue;
    const bool is_object = value.text().starts_with('{');
    file.wrap(value.span(), fmt::format("{}.hoisted(() => {}", file.import_value("vi"), is_object ? "(" : ""),
              is_object ? "))" : ")");
  }
}

void rewrite_mock_factories(JestFile& file) {
  for (const auto& call : file.calls()) {
    if (!is_module_mock(file, call)) continue;
    // Vitest has no `{ virtual: true }`, and needs none with a factory.
    if (call[2]) file.replace({call[1].span().end, call[2].span().end}, "");
    if (call.name == "unstable_mockModule") continue;
    const std::string specifier = js::string_value(call[0]).value_or("");
    const Node factory = js::unwrapped(call[1]);
    // Vitest rejects a factory that returns nothing.
    if (const Node body = factory.field("body"); body.kind() == "statement_block" && body.named_children().empty())
      file.replace({body.span().end - 1, body.span().end}, " return { default: undefined }; }");
    const auto found = file.settings().missing_exports.find(specifier);
    const auto missing = found != file.settings().missing_exports.end() ? found->second : std::set<std::string>();
    for (const auto& result : js::results_of(factory)) {
      if (!missing.empty()) add_missing_exports(file, result, missing);
      const bool is_returned = result.parent().kind() == "return_statement";
      if (is_single_value(file, result)) {
        file.wrap(result.span(), is_returned ? "{ default: " : "({ default: ", is_returned ? " }" : " })");
      } else if (is_own_default(file, result) &&
                 (missing.contains("default") || file.graph().may_be_default_imported(specifier))) {
        add_own_default(file, result);
      }
    }
  }
}

// A test may reach a package through an alias, so each one is mocked whether or not an import of it is seen.
void add_root_mocks(JestFile& file) {
  if (file.settings().root_mocks.empty() || !file.has_tests()) return;
  std::string mocks;
  for (const auto& package : automatic_mocks(file.settings())) {
    const bool is_named = std::ranges::any_of(file.calls(), [&](const js::Call& call) {
      return js::is_one_of(file.jest_method(call), {"mock", "unmock"}) && !js::function_around(call.node) &&
             js::string_value(call[0]) == package;
    });
    if (is_named) continue;
    mocks += fmt::format("{}.mock('{}');\n", file.import_value("vi"), package);
    if (file.graph().is_loaded(package)) {
      file.add_use(file.source().root(), "a root __mocks__ file",
                   fmt::format("Vitest does not load __mocks__/{0} by itself. Add `vi.mock('{0}')`.", package));
    }
  }
  if (!mocks.empty()) file.add_preamble(std::move(mocks));
}

}  // namespace regreen::vitest

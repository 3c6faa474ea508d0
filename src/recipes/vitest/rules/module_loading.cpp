// Under Vitest, require() is Node's own: it sees no mocks, no reset of the modules and no transforms.

#include <cctype>

#include "recipes/vitest/rules/rule_list.h"

namespace regreen::vitest {
namespace {

constexpr const char* kRequiredMock = "a mocked module is loaded with require()";

struct ModuleMock {
  std::string specifier;
  Node place, factory;
};

using ModuleMocks = std::map<std::string, ModuleMock>;  // by the module's id

ModuleMocks module_mocks_in(JestFile& file) {
  ModuleMocks mocks;
  for (const auto& package : automatic_mocks(file.settings())) mocks[package] = {package, file.source().root(), {}};
  for (const auto& call : file.calls()) {
    const auto specifier = js::string_value(call[0]);
    if (!specifier) continue;
    if (is_module_mock(file, call)) mocks[file.graph().id_of(*specifier)] = {*specifier, call.node, call[1]};
    if (file.jest_method(call) == "unmock") mocks.erase(file.graph().id_of(*specifier));
  }
  return mocks;
}

// A namespace cannot be called, so a module that is called must be a default export.
bool is_called(const JestFile& file, const Node& loading) {
  const auto is_callee = [](const Node& value) {
    const Node whole = js::with_wrappers(value);
    return whole.parent().field("function") == whole || whole.parent().field("constructor") == whole;
  };
  const Node parent = js::with_wrappers(loading).parent();
  const js::Binding* variable =
      file.bindings().of(parent.field(parent.kind() == "variable_declarator" ? "name" : "left"));
  return is_callee(loading) || (variable != nullptr && std::ranges::any_of(variable->reads, is_callee));
}

// False if `await` is not possible there.
bool await_loading(JestFile& file, const js::Call& call, bool takes_default) {
  if (!file.allow_await(call.node)) return false;
  const Node parent = call.node.parent();
  const bool needs_parentheses =
      takes_default || js::is_one_of(parent.kind(), {"member_expression", "subscript_expression", "call_expression",
                                                     "new_expression", "spread_element", "as_expression"});
  if (!needs_parentheses) {
    file.wrap(call.node.span(), "await ", "");
    return true;
  }
  const Node statement = js::statement_around(call.node);
  const bool would_continue = statement.span().begin == call.node.span().begin && statement.previous() &&
                              !statement.previous().text().ends_with(';');
  file.wrap(call.node.span(), would_continue ? ";(await " : "(await ", takes_default ? ").default" : ")");
  return true;
}

bool loads_inside_functions(const JestFile& file) {
  return std::ranges::any_of(file.calls(), [&](const js::Call& call) {
    const bool loads = call.callee.text() == "import" || file.api_name(call.callee) == "require" ||
                       file.jest_method(call) == "requireMock";
    return loads && js::function_around(call.node);
  });
}

// For a call in a function that cannot wait. False if the module could be another one by the time of the call.
bool load_at_top(JestFile& file, const js::Call& call, const std::string& loader, bool takes_default) {
  const auto specifier = js::string_value(call[0]);
  // If nothing else is loaded again, no other code holds the actual module that a reset would have replaced.
  const bool minds_resets = !loader.ends_with("Actual") || loads_inside_functions(file);
  const bool changes_modules = std::ranges::any_of(file.calls(), [&](const js::Call& other) {
    return (minds_resets && js::is_one_of(file.jest_method(other), {"resetModules", "isolateModules"})) ||
           (is_module_mock(file, other) && (other.name != "mock" || js::function_around(other.node)));
  });
  if (!specifier || changes_modules) return false;
  // The whole specifier goes into the name, since two modules may have the same last part.
  std::string name = loader == "import" ? "loaded" : loader.ends_with("Mock") ? "mocked" : "actual";
  bool starts_word = true;
  for (const unsigned char letter : replace_all(*specifier, "../", "parent/")) {
    const bool is_kept = std::isalnum(letter) != 0;
    if (is_kept) name += static_cast<char>(starts_word ? std::toupper(letter) : letter);
    starts_word = !is_kept;
  }
  name = file.unused_name(std::move(name));
  file.add_preamble(fmt::format("const {} = await {}('{}');\n", name, loader, *specifier));
  file.replace(call.node.span(), takes_default ? name + ".default" : name);
  return true;
}

// Turns the call into an awaited call of `loader`. False if there is no place to wait.
bool load_with(JestFile& file, const js::Call& call, const std::string& loader, bool takes_default) {
  if (!await_loading(file, call, takes_default)) return load_at_top(file, call, loader, takes_default);
  // `import` takes no type arguments.
  const Span callee = call.callee.span();
  file.replace({callee.begin, loader == "import" ? call.node.field("arguments").span().begin : callee.end}, loader);
  return true;
}

bool takes_default_export(JestFile& file, const js::Call& call, const ModuleMock* mock) {
  if (js::property_of(js::member_on(call.node)) == "default") return false;
  if (mock != nullptr && mock->factory) return gives_single_value(file, mock->factory);
  const std::string specifier = js::string_value(call[0]).value_or("");
  const bool is_json = file.graph().is_local(specifier) && specifier.ends_with(".json");
  return is_json || is_called(file, call.node) ||
         (mock == nullptr && file.graph().format_of(specifier) == ModuleGraph::Format::commonjs);
}

void rewrite_jest_loading(JestFile& file, const js::Call& call, const ModuleMock* mock) {
  const bool is_actual = call.name == "requireActual";
  // `vi.importMock` would make a second mock, which the code under test does not use.
  const std::string loader = !is_actual && mock != nullptr
                                 ? "import"
                                 : file.import_value("vi") + (is_actual ? ".importActual" : ".importMock");
  if (load_with(file, call, loader, is_actual ? is_called(file, call.node) : takes_default_export(file, call, mock)))
    return;
  file.add_obstacle(call.node, fmt::format("jest.{} in a synchronous function", call.name),
                    "Vitest loads modules asynchronously. Await the module outside of this function.");
}

void rewrite_require(JestFile& file, const js::Call& call, const ModuleMock* mock, bool has_mocks, bool resets) {
  const std::string specifier = js::string_value(call[0]).value_or("");
  const bool is_reloaded = resets && js::function_around(call.node);
  if (!js::string_value(call[0]) && (is_reloaded || has_mocks) && !contains(call[0].text(), ".json")) {
    file.add_obstacle(call.node, "require() of a computed name",
                      "Under Vitest, require() gets no mocks and no reset. Use `await import()`.");
    return;
  }
  if (!file.graph().is_local(specifier) && mock == nullptr) return;
  const auto format = file.graph().format_of(specifier);
  const bool may_load_mock = has_mocks && format == ModuleGraph::Format::unknown && !specifier.ends_with(".json");
  if (mock == nullptr && may_load_mock && !file.is_es_module()) {
    file.add_obstacle(call.node, kRequiredMock,
                      fmt::format("Vitest applies no mocks to what '{}' loads with require().", specifier));
    return;
  }
  const bool is_weaker = mock != nullptr || is_reloaded || may_load_mock;
  if (!is_weaker && format != ModuleGraph::Format::needs_transform) return;

  const char* cause = mock != nullptr ? kRequiredMock : "require() of a module that Vitest must load";
  std::string message = fmt::format(
      "Under Vitest, require('{}') gets no mocks, no reset and no transform. Use `await import()`.", specifier);
  if (!load_with(file, call, "import", takes_default_export(file, call, mock))) {
    file.add_obstacle(call.node, cause, std::move(message));
    return;
  }
  if (is_weaker) file.add_use(call.node, cause, std::move(message));
}

// After resetModules(), Jest makes a mocked module anew. Vitest keeps it, with the calls that earlier tests made.
bool keeps_earlier_calls(const JestFile& file, const ModuleMock& mock) {
  if (js::function_around(mock.place) || !contains(file.source().text(), "Called") || file.settings().resets_mocks ||
      file.calls_jest({"clearAllMocks", "resetAllMocks"}))
    return false;
  return !mock.factory || std::ranges::any_of(js::calls_in(mock.factory),
                                              [&](const js::Call& call) { return file.jest_method(call) == "fn"; });
}

}  // namespace

void rewrite_module_loading(JestFile& file) {
  const ModuleMocks mocks = module_mocks_in(file);
  for (const auto& [id, mock] : mocks) {
    const std::string requirer = file.graph().requirer_of(mock.specifier);
    if (requirer.empty()) continue;
    file.add_obstacle(mock.place, kRequiredMock,
                      fmt::format("{} loads '{}' with require(), so Vitest would not apply the mock. Turn that "
                                  "require() into an import, or spy on the module's exports instead.",
                                  requirer, mock.specifier));
  }
  const bool resets = file.calls_jest({"resetModules", "isolateModules"});
  for (const auto& call : file.calls()) {
    const bool is_require = file.api_name(call.callee) == "require";
    if (!is_require && !js::is_one_of(file.jest_method(call), {"requireActual", "requireMock"})) continue;
    const auto found = mocks.find(file.graph().id_of(js::string_value(call[0]).value_or("")));
    const ModuleMock* mock = found != mocks.end() ? &found->second : nullptr;
    if (resets && mock != nullptr && call.name != "requireActual" && js::function_around(call.node) &&
        keeps_earlier_calls(file, *mock)) {
      file.add_obstacle(call.node, "a mock that outlives resetModules",
                        "Vitest keeps this mock and its calls. Call `vi.clearAllMocks()` before each test.");
    }
    is_require ? rewrite_require(file, call, mock, !mocks.empty(), resets) : rewrite_jest_loading(file, call, mock);
  }
}

// Tests may import helpers from a set-up file, whose first version still calls `jest` and would run a second time.
void import_copied_files(JestFile& file) {
  if (file.settings().copied_files.empty()) return;
  for (const auto& statement : js::all_of_kind(file.source().root(), "import_statement")) {
    const Node source = statement.field("source");
    const std::string specifier = js::string_value(source).value_or("");
    const std::string path = file.graph().id_of(specifier);
    const std::filesystem::path written = specifier, found = path;
    if (!has(file.settings().copied_files, path)) continue;
    std::string copy = specifier + "/index.vitest";
    if (written.filename() == found.stem())
      copy = specifier + ".vitest";
    else if (written.stem() == found.stem())
      copy = copy_for_vitest(specifier);
    else if (found.stem() != "index")
      continue;
    file.replace(source.span(), js::quoted(copy, source.text().front()));
  }
}

}  // namespace regreen::vitest

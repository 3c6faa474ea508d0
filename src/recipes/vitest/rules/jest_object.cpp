// The methods of the `jest` object.

#include "recipes/vitest/rules/rule_list.h"

namespace regreen::vitest {
namespace {

constexpr std::string_view kTimersForTestingLibrary =
    R"(// Testing Library advances fake timers only through a global named `jest`.
Object.assign(globalThis, { jest: { advanceTimersByTime: vi.advanceTimersByTime } });
)";

// Vitest's name for a method, or "" if it has none.
std::string_view vitest_method(std::string_view method) {
  static const std::map<std::string_view, std::string_view> renamed = {{"dontMock", "doUnmock"},
                                                                       {"resetModuleRegistry", "resetModules"},
                                                                       {"runTimersToTime", "advanceTimersByTime"},
                                                                       {"unstable_mockModule", "doMock"},
                                                                       {"unstable_unmockModule", "doUnmock"}};
  static const Strings same = split(
      "advanceTimersByTime advanceTimersByTimeAsync advanceTimersToNextFrame advanceTimersToNextTimer "
      "advanceTimersToNextTimerAsync clearAllMocks clearAllTimers doMock fn getRealSystemTime getTimerCount "
      "isMockFunction mock mocked resetAllMocks resetModules restoreAllMocks runAllTimers runAllTimersAsync "
      "runOnlyPendingTimers runOnlyPendingTimersAsync setSystemTime spyOn unmock useFakeTimers useRealTimers",
      ' ');
  const auto found = renamed.find(method);
  if (found != renamed.end()) return found->second;
  return has(same, method) ? method : "";
}

std::string_view advice_for(std::string_view method) {
  static const std::map<std::string_view, std::string_view> advice = {
      {"createMockFromModule", " Use `await vi.importMock()` or `vi.mockObject()`."},
      {"genMockFromModule", " Use `await vi.importMock()` or `vi.mockObject()`."},
      {"isolateModules", " Call `vi.resetModules()`, then `await import()`."},
      {"isolateModulesAsync", " Call `vi.resetModules()`, then `await import()`."},
      {"replaceProperty", " Use `vi.spyOn(object, name, 'get')`, `vi.stubEnv()` or `vi.stubGlobal()`."},
      {"retryTimes", " Use the `retry` option of a test or a suite."},
      {"runAllTicks", " `vi.runAllTicks()` needs 'nextTick' in the `toFake` option of `vi.useFakeTimers()`."},
      {"setMock", " Use `vi.doMock()` with a factory."}};
  const auto found = advice.find(method);
  return found != advice.end() ? found->second : "";
}

// Whether this is a list of functions that Vitest does not fake unless it is told to.
bool is_never_faked(const Node& list) {
  return list.kind() == "array" && std::ranges::all_of(list.named_children(), [](const Node& name) {
           return js::is_one_of(js::string_value(name).value_or(""), {"nextTick", "queueMicrotask"});
         });
}

void rewrite_timer_options(JestFile& file, const js::Call& call) {
  if (contains(file.source().text(), "@testing-library/") || file.graph().is_loaded("@testing-library/react"))
    file.add_preamble(std::string(kTimersForTestingLibrary));
  // Legacy timers have no other options.
  if (js::string_value(call[0]) || contains(call[0].text(), "legacyFakeTimers: true")) {
    file.replace(call.node.field("arguments").span(), "()");
    return;
  }
  for (const auto& option : call[0].kind() == "object" ? call[0].named_children() : js::Nodes()) {
    const std::string key = js::key_of(option);
    const Node value = js::value_of(option);
    if (key == "timerLimit") {
      file.replace(option.span(), fmt::format("loopLimit: {}", value.text()));
    } else if (key == "advanceTimers" && value.kind() == "number") {
      file.replace(option.span(), fmt::format("shouldAdvanceTime: true, advanceTimeDelta: {}", value.text()));
    } else if (key == "advanceTimers") {
      file.replace(option.span(), fmt::format("shouldAdvanceTime: {}", value.text()));
    } else if (key == "doNotFake" && !is_never_faked(value)) {
      file.add_obstacle(option, "the doNotFake option", "List what is to be faked in Vitest's `toFake` option.");
    } else if (key == "doNotFake" || key == "legacyFakeTimers") {
      const js::Nodes tokens = call[0].children();
      const Node next = *std::next(std::ranges::find(tokens, option));
      file.replace({option.span().begin, next.kind() == "," ? next.span().end : option.span().end}, "");
    }
  }
}

// Jest hoists these to the top of their block, and Vitest to the top of the file.
std::string_view method_within_function(JestFile& file, const js::Call& call) {
  for (const auto& earlier : js::calls_in(js::statement_around(call.node).parent())) {
    if (earlier.node.span().end > call.node.span().begin || file.api_name(earlier.callee) != "require") continue;
    file.add_obstacle(call.node, "jest.mock after a require() in a function",
                      "Jest moves this call above the require(). Move it there, as `vi.doMock()`.");
    break;
  }
  return call.name == "mock" ? "doMock" : "doUnmock";
}

void rewrite_method(JestFile& file, const Node& jest, const Node& member) {
  const std::string method = js::property_of(member);
  const js::Call call = js::call_on(jest);
  const Node property = member.field("property");
  if (call && js::is_one_of(method, {"requireActual", "requireMock"})) return;  // see module_loading.cpp
  if (call && method == "now") {
    file.replace(jest.span(), "Date");
    return;
  }
  if (file.is_isolated_block(call)) {
    const Span statement = call.node.parent().span();
    const Span block = call[0].field("body").span();
    const std::string_view margin = indentation_of(file.source().text(whole_lines(file.source().text(), statement)));
    file.replace({statement.begin, block.begin},
                 file.in_file_style(fmt::format("{}.resetModules();\n{}", file.import_value("vi"), margin)));
    file.replace({block.end, statement.end}, "");
    return;
  }
  if (call[0] && method == "setTimeout") {
    file.replace(member.span(), file.import_value("vi") + ".setConfig");
    file.wrap(call[0].span(), "{ testTimeout: ", fmt::format(", hookTimeout: {} }}", call[0].text()));
    return;
  }
  std::string_view renamed = property ? vitest_method(method) : "";
  if (renamed.empty() || (call[0] && method.starts_with("advanceTimersToNextTimer"))) {
    file.add_obstacle(member, "jest." + method,
                      fmt::format("Vitest has no equivalent of this use of `jest.{}`.{}", method, advice_for(method)));
    return;
  }
  if (call && js::is_one_of(renamed, {"mock", "unmock", "doMock", "doUnmock"}) && js::member_on(call.node))
    file.add_obstacle(member, "chained jest.mock", "`vi.mock()` returns nothing. Make each call a statement.");
  if (call && js::is_one_of(method, {"mock", "unmock"}) && js::function_around(member))
    renamed = method_within_function(file, call);
  if (call && method == "useFakeTimers") rewrite_timer_options(file, call);
  if (method == "fn") rewrite_mock_type_arguments(file, jest, call.node.field("type_arguments"));
  file.replace(jest.span(), file.import_value("vi"));
  file.replace(property.span(), std::string(renamed));
}

}  // namespace

void rewrite_jest_object(JestFile& file) {
  for (const auto& name : file.names()) {
    if (file.api_name(name) != "jest") continue;
    const js::Binding* binding = file.bindings().of(name);
    if (binding != nullptr && binding->declaration.holds(name)) continue;
    const Node parent = name.parent();
    const Node member = js::member_on(name);
    if (parent.kind() == "nested_type_identifier") {
      rewrite_jest_type(file, parent);
    } else if (member) {
      rewrite_method(file, name, member);
    } else {
      file.add_obstacle(name, "the jest object as a value", "Vitest has no `jest`, and `vi` has other methods.");
      continue;
    }
    file.add_use(name, "the jest object", "Vitest has no `jest`. Use `vi`, or a type from 'vitest'.");
  }
}

}  // namespace regreen::vitest

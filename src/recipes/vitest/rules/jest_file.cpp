#include "recipes/vitest/rules/jest_file.h"

#include <ranges>

#include "base/regex.h"

namespace regreen::vitest {

JestFile::JestFile(const std::string& path, const std::string& text, const JestSettings& settings)
    : source_(path, text),
      settings_(settings),
      bindings_(source_.root()),
      names_(js::names_in(source_.root())),
      calls_(js::calls_in(source_.root())) {}

const ModuleGraph& JestFile::graph() {
  if (!graph_) graph_.emplace(source_.path(), source_.text(), settings_);
  return *graph_;
}

bool JestFile::is_typescript() const { return is_typescript_path(source_.path()); }

bool JestFile::is_es_module() const {
  return is_typescript() || source_.path().ends_with(".mjs") ||
         std::ranges::any_of(source_.root().named_children(), [](const Node& statement) {
           return js::is_one_of(statement.kind(), {"import_statement", "export_statement"});
         });
}

bool JestFile::has_tests() const {
  return std::ranges::any_of(calls_, [&](const js::Call& call) { return test_call(call).kind == TestCall::test; });
}

std::string JestFile::api_name(const Node& name) const {
  if (!js::is_one_of(name.kind(), {"identifier", "shorthand_property_identifier"})) return "";
  const js::Binding* binding = bindings_.of(name);
  if (binding == nullptr) return std::string(name.text());
  return js::is_one_of(binding->module(), {"@jest/globals", "vitest"}) ? binding->imported_name() : "";
}

std::string_view JestFile::jest_method(const js::Call& call) const {
  return js::is_one_of(api_name(js::unwrapped(call.object)), {"jest", "vi"}) ? call.name : "";
}

bool JestFile::calls_jest(std::initializer_list<std::string_view> methods) const {
  return std::ranges::any_of(calls_, [&](const js::Call& call) { return js::is_one_of(jest_method(call), methods); });
}

bool JestFile::is_isolated_block(const js::Call& call) const {
  const Node statement = call.node.parent();
  return jest_method(call) == "isolateModules" && statement.kind() == "expression_statement" &&
         js::statement_around(statement) == statement && call[0].kind() == "arrow_function" &&
         call[0].field("body").kind() == "statement_block" && js::all_of_kind(call[0], "return_statement").empty();
}

TestCall JestFile::test_call(const js::Call& call) const {
  const js::Call each = js::call_at(call.callee);
  if (each ? each.name != "each" : call.name == "each") return {};
  Node first = each ? each.callee : call.callee;
  while (first.kind() == "member_expression") first = first.field("object");
  const std::string name = api_name(first);
  if (js::is_one_of(name, {"it", "test", "xit", "xtest", "fit"})) return {TestCall::test, call[1], each};
  if (js::is_one_of(name, {"describe", "xdescribe", "fdescribe"})) return {TestCall::group, call[1], each};
  if (js::is_one_of(name, {"beforeEach", "beforeAll"})) return {TestCall::before_hook, call[0], each};
  if (js::is_one_of(name, {"afterEach", "afterAll"})) return {TestCall::after_hook, call[0], each};
  return {};
}

void JestFile::wrap(Span span, std::string before, std::string after) {
  wrappings_.push_back({span, std::move(before), std::move(after)});
}

void JestFile::replace(Span span, std::string text) { replacements_.push_back({span, std::move(text)}); }

bool JestFile::allow_await(const Node& place) {
  const Node function = js::function_around(place);
  if (!function || has_token(function, "async")) return true;
  const js::Call call = js::call_taking(function);
  if (is_isolated_block(call)) return allow_await(call.node);
  const bool is_factory = js::is_one_of(jest_method(call), {"mock", "doMock", "unstable_mockModule"});
  if (!is_factory && test_call(call).kind == TestCall::none) return false;
  make_async(function);
  return true;
}

void JestFile::make_async(const Node& function) {
  if (has_token(function, "async") || !async_functions_.insert(function.span().begin).second) return;
  wrap(function.span(), "async ", "");
  const js::Nodes type = function.field("return_type").named_children();
  if (!type.empty() && !type.front().text().starts_with("Promise<")) wrap(type.front().span(), "Promise<", ">");
}

std::string JestFile::import_value(const std::string& name) {
  values_.insert(name);
  return name;
}

std::string JestFile::import_type(const std::string& name) {
  // Types have no bindings, so any other use of the word may be a declaration.
  const bool is_taken = std::ranges::any_of(names_, [&](const Node& other) {
    return other.text() == name && other.parent().kind() != "nested_type_identifier";
  });
  std::string local = is_taken ? "Vitest" + name : name;
  types_.insert(is_taken ? name + " as " + local : name);
  return local;
}

std::string JestFile::unused_name(std::string name) const {
  while (std::ranges::any_of(names_, [&](const Node& other) { return other.text() == name; })) name += '_';
  return name;
}

void JestFile::add_preamble(std::string code) {
  if (!has(preamble_, code)) preamble_.push_back(std::move(code));
}

std::string JestFile::in_file_style(std::string_view code) const {
  const js::Nodes strings = js::all_of_kind(source_.root(), "string");
  std::string styled = replace_all(code, "'", !strings.empty() && strings.front().text().starts_with('"') ? "\"" : "'");
  static const Regex semicolon(R"((?m);\r?$)");
  if (!semicolon.search(source_.text())) styled = replace_all(styled, ";\n", "\n");
  return contains(source_.text(), "\r\n") ? replace_all(styled, "\n", "\r\n") : styled;
}

void JestFile::add_obstacle(const Node& place, std::string cause, std::string message) {
  obstacles_.push_back({place.line(), std::move(cause), std::move(message)});
}

void JestFile::add_use(const Node& place, std::string cause, std::string message) {
  uses_.push_back({place.line(), std::move(cause), std::move(message)});
}

std::string JestFile::edited_text() const {
  std::vector<Wrapping> outer_first = wrappings_;
  std::ranges::stable_sort(outer_first, std::greater(), [](const Wrapping& one) { return one.span.size(); });
  // At one offset, inner wrappings end, then outer ones end, then outer ones begin, and a replacement comes last.
  Edits edits;
  for (const auto& one : std::views::reverse(outer_first)) edits.push_back({{one.span.end, one.span.end}, one.after});
  for (const auto& one : outer_first) edits.push_back({{one.span.begin, one.span.begin}, one.before});
  append(edits, replacements_);
  return apply_edits(source_.text(), std::move(edits));
}

bool has_token(const Node& node, std::string_view token) {
  return std::ranges::any_of(node.children(), [&](const Node& child) { return child.kind() == token; });
}

Node resolved(const JestFile& file, const Node& expression) {
  const Node value = js::unwrapped(expression);
  const js::Binding* binding = file.bindings().of(value);
  if (binding == nullptr || !binding->assignments.empty()) return value;
  if (binding->declaration.kind() == "class_declaration") return binding->declaration;
  return binding->initial() ? js::unwrapped(binding->initial()) : value;
}

}  // namespace regreen::vitest

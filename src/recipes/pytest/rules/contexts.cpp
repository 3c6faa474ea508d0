// assertRaises, assertWarns and assertLogs, as context managers and as calls.

#include "base/regex.h"
#include "recipes/pytest/rules/rule.h"

namespace regreen::pytest {
namespace {

// pytest's function for the method, or "".
std::string_view context_function(std::string_view member) {
  if (member.starts_with("assertRaises") || member == "failUnlessRaises") return "raises";
  return member.starts_with("assertWarns") ? "warns" : "";
}

// Whether computing the argument might raise the expected error. Any property could, but one that does is rare.
bool may_raise(const Node& value, std::string_view context) {
  static const Regex covers_missing_attribute(R"(\b(AttributeError|(Base)?Exception)\b)");
  return value.kind() != "lambda" &&
         (holds_kind(value, {"call", "subscript", "binary_operator", "for_in_clause", "await", "interpolation"}) ||
          (holds_kind(value, {"attribute"}) && covers_missing_attribute.search(context)));
}

// The call, after statements that compute its arguments. Those must not raise the expected error in its place.
std::string guarded_call(const Module& module, const Node& statement, const std::string& context,
                         const std::vector<Node>& parts) {
  const std::string outer = module.indentation(statement), step = module.indentation_step(statement);
  const Node function = enclosing(statement, "function_definition");
  std::string before;
  Strings texts;
  for (const Node& part : parts) {
    Node value = part.kind() == "keyword_argument" ? part.field("value") : part;
    if (part.kind().ends_with("_splat")) value = part.named_children().front();
    std::string text = operand(value, texts.empty() ? Tightness::primary : Tightness::any);
    if (may_raise(value, context)) {
      text = Module::unused_name(function ? function : module.root(),
                                 texts.empty() ? "func" : fmt::format("arg{}", texts.size()));
      before += fmt::format("{} = {}\n{}", text, operand(value), outer);
    }
    texts.push_back(fmt::format("{}{}", part.text().substr(0, value.span().begin - part.span().begin), text));
  }
  const bool is_thunk = parts.size() == 1 && parts[0].kind() == "lambda" && !parts[0].field("parameters");
  const std::string call = is_thunk ? operand(parts[0].field("body"))
                                    : fmt::format("{}({})", texts[0], join({texts.begin() + 1, texts.end()}, ", "));
  return fmt::format("{}with {}:\n{}{}{}", before, context, outer, step, call);
}

std::optional<Edit> context_edit(const Module& module, const Node& call, std::string_view member) {
  const std::string_view function = context_function(member);
  const bool has_pattern = contains(member, "Regex");
  Strings parameters = {function == "raises" ? "expected_exception" : "expected_warning"};
  if (has_pattern) parameters.emplace_back("expected_regex");
  const std::size_t own = parameters.size();
  const auto context_of = [&](const std::vector<Node>& given) {
    return fmt::format("pytest.{}({}{})", function, given[0].text(),
                       has_pattern ? fmt::format(", match={}", given[1].text()) : "");
  };
  const std::vector<Node> arguments = call.field("arguments").named_children();
  const auto is_plain = [](const Node& node) {
    return node.kind() != "keyword_argument" && !node.kind().ends_with("_splat");
  };
  if (arguments.size() <= own || arguments[own].kind() == "keyword_argument") {
    parameters.emplace_back("msg");
    const auto bound = bound_arguments(call, parameters);
    if (!bound || !(*bound)[0] || !(*bound)[own - 1]) return std::nullopt;
    return Edit{call.span(), context_of(*bound)};
  }
  const Node statement = statement_of(call);
  const auto rest = arguments.begin() + static_cast<std::ptrdiff_t>(own);
  const bool can_be_block = statement && module.has_own_lines(statement) &&
                            std::all_of(arguments.begin(), rest + 1, is_plain) &&
                            (has_pattern || !holds_kind(call, {"comment"}));
  if (can_be_block)
    return Edit{call.span(), guarded_call(module, statement, context_of(arguments), {rest, arguments.end()})};
  // pytest's own form with a callable takes no pattern.
  if (has_pattern) return std::nullopt;
  return Edit{call.field("function").span(), fmt::format("pytest.{}", function)};
}

// Whether the call is of a method of the project that hands on what assertRaises gives.
bool wraps_assert_raises(const RuleInput& input, const Node& call) {
  static const Regex hands_on(R"((?s)return self\.assertRaises|self\.assertRaises.*\b(yield|return) \w+\s*(\n|$))");
  const Node function = call.field("function");
  const Class* owner =
      function.field("object").text() == "self" ? input.suite.class_around(input.module, call) : nullptr;
  for (const Class* base : owner != nullptr ? owner->lookup_order : Classes()) {
    const auto method = base->members.find(function.field("attribute").text());
    if (method != base->members.end()) return hands_on.search(method->second.text());
  }
  return false;
}

}  // namespace

Edits convert_captured_values(const RuleInput& input) {
  // The latest `with ... as NAME` for each name, in the order of the file.
  std::map<std::string_view, Node> bound;
  const auto bind = [&](const Node& name, const Node& value) {
    const auto earlier = bound.find(value.text());
    bound[name.text()] = earlier != bound.end() ? earlier->second : value;
  };
  Edits edits;
  input.module.root().walk([&](const Node& node) {
    if (node.kind() == "as_pattern") bind(node.field("alias"), node.named_children().front());
    if (node.kind() == "assignment") bind(node.field("left"), node.field("right"));
    const auto found = node.kind() == "attribute" ? bound.find(node.field("object").text()) : bound.end();
    if (found == bound.end() || found->second.kind() != "call") return true;
    const auto& [name, call] = *found;
    const std::string_view function =
        context_function(test_case_member(input.suite, input.module, call.field("function")));
    const Node attribute = node.field("attribute");
    const std::vector<Node> arguments = call.field("arguments").named_children();
    if (attribute.text() == "exception" && (function == "raises" || wraps_assert_raises(input, call)))
      edits.push_back({attribute.span(), "value"});
    if (function != "warns" || arguments.empty()) return true;
    if (attribute.text() == "warnings") edits.push_back({attribute.span(), "list"});
    if (is_one_of(attribute.text(), {"warning", "filename", "lineno"})) {
      edits.push_back(
          {node.span(), fmt::format("next(w for w in {} if issubclass(w.category, {})).{}", name, arguments[0].text(),
                                    attribute.text() == "warning" ? "message" : attribute.text())});
    }
    return true;
  });
  return edits;
}

Edits convert_contexts(const RuleInput& input) {
  Edits edits;
  for (const Node& call : input.module.all("call")) {
    const Node function = call.field("function");
    const std::string member = test_case_member(input.suite, input.module, function);
    if (member == "assertLogs" || member == "assertNoLogs") {
      // Not caplog, which misses a logger that does not propagate, and passes if nothing is logged.
      input.needs.imports.insert({"contextlib", "logging"});
      input.needs.helpers.insert("_captured_logs");
      const std::string helper = member == "assertLogs" ? "assert_logs" : "assert_no_logs";
      input.needs.helpers.insert(helper);
      edits.push_back({function.span(), helper});
    } else if (auto edit = context_function(member).empty() ? std::nullopt : context_edit(input.module, call, member)) {
      input.needs.imports.insert("pytest");
      edits.push_back(std::move(*edit));
    }
  }
  return edits;
}

}  // namespace regreen::pytest

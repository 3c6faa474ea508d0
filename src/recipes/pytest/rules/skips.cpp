// Skips, expected failures and outright failures.

#include "recipes/pytest/rules/rule.h"

namespace regreen::pytest {
namespace {

// pytest refuses any other type of reason.
std::string as_string(const Node& reason) {
  if (!reason) return "";
  const Node start =
      reason.kind() == "binary_operator" ? reason.field("left") : reason.field("function").field("object");
  return reason.kind().ends_with("string") || start.kind().ends_with("string") ? std::string(reason.text())
                                                                               : fmt::format("str({})", reason.text());
}

// A mark has no effect on a hook or a helper, where unittest's decorator skips the test that calls it.
bool decorates_helper(const Node& node) {
  const Node definition = node.parent().kind() == "decorator" ? node.parent().parent().field("definition") : Node();
  return definition.kind() == "function_definition" && !definition.field("name").text().starts_with("test");
}

std::optional<std::string> mark_for(const Node& call, const std::string& name) {
  const auto bound = bound_arguments(call, name == "skip" ? Strings{"reason"} : Strings{"condition", "reason"});
  if (!bound || !bound->front() || !bound->back() || decorates_helper(call)) return std::nullopt;
  const std::string reason = as_string(bound->back());
  if (name == "skip") return fmt::format("pytest.mark.skip(reason={})", reason);
  const Node& condition = bound->front();
  // pytest would evaluate a string as code.
  const bool is_boolean = is_one_of(condition.kind(), {"comparison_operator", "not_operator", "true", "false"});
  const std::string test = name == "skipUnless" ? "not " + operand(condition, Tightness::negation)
                           : is_boolean         ? std::string(condition.text())
                                                : fmt::format("bool({})", condition.text());
  return fmt::format("pytest.mark.skipif({}, reason={})", test, reason);
}

std::optional<std::string> skip_for_raise(const Module& module, const Node& statement) {
  const std::vector<Node> parts = statement.named_children();
  if (parts.empty()) return std::nullopt;
  const bool is_call = parts[0].kind() == "call";
  if (module.unittest_name(is_call ? parts[0].field("function") : parts[0]) != "SkipTest") return std::nullopt;
  const auto bound = is_call ? bound_arguments(parts[0], {"reason"}) : std::vector<Node>(1);
  if (!bound) return std::nullopt;
  Strings arguments;
  if (bound->front()) arguments.push_back(as_string(bound->front()));
  if (!enclosing(statement, "function_definition")) arguments.emplace_back("allow_module_level=True");
  return fmt::format("pytest.skip({})", join(arguments, ", "));
}

std::optional<std::string> replacement_for_call(const RuleInput& input, const Node& call) {
  const Node function = call.field("function");
  const std::string name = input.module.unittest_name(function);
  if (is_one_of(name, {"skip", "skipIf", "skipUnless"})) return mark_for(call, name);
  const std::string member = test_case_member(input.suite, input.module, function);
  if (member != "fail" && member != "skipTest") return std::nullopt;
  const auto bound = bound_arguments(call, {member == "fail" ? "msg" : "reason"});
  if (!bound) return std::nullopt;
  // What pytest.fail raises is no AssertionError, so code that catches one would miss it.
  if (member == "fail" && statement_of(call) && has_word(input.module.text(), "AssertionError"))
    return fmt::format("raise AssertionError({})", bound->front().text());
  return fmt::format("pytest.{}({})", member == "fail" ? "fail" : "skip", as_string(bound->front()));
}

std::optional<std::string> replacement_for(const RuleInput& input, const Node& node) {
  if (node.kind() == "call") return replacement_for_call(input, node);
  if (node.kind() == "raise_statement") return skip_for_raise(input.module, node);
  if (node.kind() == "attribute" && test_case_member(input.suite, input.module, node) == "failureException")
    return "AssertionError";
  if (node.kind() != "decorator" || decorates_helper(node.named_children().front())) return std::nullopt;
  const std::string name = input.module.unittest_name(node.named_children().front());
  if (name == "expectedFailure") return "@pytest.mark.xfail(strict=True)";
  return name == "skip" ? std::optional<std::string>("@pytest.mark.skip") : std::nullopt;
}

}  // namespace

Edits convert_skips_and_failures(const RuleInput& input) {
  Edits edits;
  input.module.root().walk([&](const Node& node) {
    auto text = replacement_for(input, node);
    if (!text) return true;
    if (contains(*text, "pytest.")) input.needs.imports.insert("pytest");
    const Span span = node.span();
    edits.push_back({{span.begin, node.kind() == "decorator" ? node.named_children().front().span().end : span.end},
                     std::move(*text)});
    return false;
  });
  return edits;
}

}  // namespace regreen::pytest

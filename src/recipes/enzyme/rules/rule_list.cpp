#include "recipes/enzyme/rules/rule_list.h"

#include <algorithm>
#include <array>

#include "base/printable.h"
#include "recipes/enzyme/rules/rule.h"

namespace regreen::enzyme {
namespace {

using js::is_one_of;

template <class... Given>
struct Rule {
  std::string_view name;
  std::string_view members;  // of a wrapper, separated by spaces
  Rewrite (*rewrite)(Rewriter&, const Access&, Given...);
};

constexpr std::string_view kSearches =
    "find findWhere filter filterWhere not exists closest parent parents children childAt argument";

constexpr std::string_view kMembersWithArgument =
    "find findWhere filter filterWhere not closest childAt at eq get simulate contains containsMatchingElement "
    "matchesElement equals is hasClass attr map forEach reduce someWhere everyWhere setState renderProp";

// For a call that selects nodes.
constexpr auto kSelectionRules = std::to_array<Rule<Wanted>>({
    {"same nodes", "update hostNodes dive shallow render", select_same_nodes},
    {"position", "at eq first last slice", select_by_position},
    {"relation", "closest parent children childAt", select_by_relation},
    {"accessible query", kSearches, select_by_accessible_query},
    {"stubs of a component", kSearches, select_stubs},
    {"filter by a callback", "filterWhere", select_by_callback},
    {"selector", kSearches, select_by_selector},
    {"path from an ancestor",
     "find findWhere filter filterWhere not closest parent children childAt argument dive shallow hostNodes",
     select_by_path},
});

// For any other use of a wrapper.
constexpr auto kValueRules = std::to_array<Rule<>>({
    {"length", "length", read_length},
    {"existence", "exists isEmptyRender", read_existence},
    {"element", "getDOMNode instance hasClass is attr val", read_element},
    {"text", "text contains", read_text},
    {"markup", "html", read_markup},
    {"text or markup of React elements", "text html", read_from_react_elements},
    {"type", "type name", read_type},
    {"prop from the DOM", "prop", read_prop_from_dom},
    {"props of a component", "prop props invoke", read_props},
    {"React element", "key getElement get type is", read_react_element},
    {"instance", "instance", read_instance},
    {"state", "state", read_state},
    {"set state", "setState", set_state},
    {"render prop", "renderProp", function_that_renders_prop},
    {"iteration", "map forEach reduce someWhere everyWhere", iterate},
    {"user event", "simulate", user_event},
    {"DOM event", "simulate", dom_event},
    {"event simulated by React", "simulate", simulated_by_react},
    {"handler of a child", "simulate", call_handler_of_child},
    {"rerender", "setProps", rerender_with_element},
    {"set props or context", "setProps setContext", set_on_view},
    {"update", "update", drop_update},
    {"unmount", "unmount detach", unmount},
});

// For an assertion about a use of a wrapper. Where none applies, the assertion keeps its matcher.
constexpr auto kAssertionRules = std::to_array<Rule<const Claim&>>({
    {"assert count", "length", assert_count},
    {"assert existence", "exists", assert_existence},
    {"assert count of copies", "length exists", assert_count_of_copies},
    {"assert that a wrapper is there", "expect getDOMNode", assert_wrapper_is_there},
    {"assert emptiness", "isEmptyRender type html getElement get", assert_emptiness},
    {"assert text", "text contains", assert_text},
    {"assert class", "hasClass is", assert_class},
    {"assert markup", "html", assert_markup},
    {"assert class name", "prop", assert_class_name},
    {"assert state of a field", "prop", assert_field_state},
    {"assert attribute", "prop attr", assert_attribute},
    {"assert prop as text", "prop", assert_prop_as_text},
    {"snapshot of the DOM", "expect debug argument", assert_dom_snapshot},
    {"snapshot of the tree", "expect argument", assert_tree_snapshot},
    {"contains a stub", "contains containsMatchingElement matchesElement equals", assert_contains_stub},
    {"contains markup", "contains containsMatchingElement matchesElement equals", assert_contains_markup},
});

// Where no rule succeeds, the last reason counts, since the later rules are the more general.
template <class Rules, class... Given>
Rewrite first_success(const Rules& rules, Rewriter& rewriter, const Access& access, const Given&... given) {
  const auto has_argument = [](const WrapperAccess& use) { return !use.arguments.empty(); };
  if (has_word(kMembersWithArgument, access.name) && (!access[0] || !access.always(has_argument))) return other_form();
  Reason reason;
  for (const auto& rule : rules) {
    if (!has_word(rule.members, access.name)) continue;
    Rewrite result = rewriter.attempt([&] { return rule.rewrite(rewriter, access, given...); });
    if (result) {
      rewriter.needs.rules.insert(rule.name);
      return result;
    }
    if (!result.error().text.empty()) reason = std::move(result.error());
  }
  return tl::unexpected(reason);
}

Rewrite or_no_rule(Rewrite result, const Access& access) {
  if (result || !result.error().text.empty()) return result;
  if (access.name == "argument")
    return cannot(Cause::foreign_code, "it passes a wrapper to {}", js::call_at(access.node).callee.text());
  return cannot(Cause::no_rule, "no rule covers this {}()", access.name);
}

// Whether the test does nothing with the value of an expression.
bool is_discarded(const Node& expression) {
  const Node parent = js::with_wrappers(expression).parent();
  if (parent.kind() == "await_expression") return is_discarded(parent);
  return parent.kind() == "expression_statement" || (parent.kind() == "arrow_function" && js::call_taking(parent));
}

Rewrite value_of_access(Rewriter& rewriter, const Access& access) {
  TRY(check_rendered(access));
  const bool returns_root =
      access.is_on_root() &&
      (is_action(access.name) || is_one_of(access.name, {"update", "dive", "shallow", "render", "root"}));
  if (is_action(access.name) || access.name == "update") {
    const bool is_result =
        js::with_wrappers(access.node).parent().kind() == "arrow_function" && access.name != "update";
    if (is_discarded(access.node) || is_result || (!returns_root && access.name != "update"))
      return or_no_rule(first_success(kValueRules, rewriter, access), access);
  }
  if (returns_root) return is_action(access.name) ? view_of(rewriter, access.node) : rewriter.print(access.object);
  const auto covers_it = [&](const auto& rule) { return has_word(rule.members, access.name); };
  if (access.always(&WrapperAccess::selects) && access.name != "exists" &&
      std::ranges::any_of(kSelectionRules, covers_it))
    return kept_selection(rewriter, access);
  return or_no_rule(first_success(kValueRules, rewriter, access), access);
}

Rewrite assertion_about(Rewriter& rewriter, const Access& access, const Claim& claim) {
  TRY(check_rendered(access));
  Rewrite whole = claim.is_chai ? other_form() : first_success(kAssertionRules, rewriter, access, claim);
  if (whole) return whole;
  const bool is_of_wrapper = access.name == "expect" || access.name == "debug";
  const Rewrite value = is_of_wrapper ? cannot(Cause::no_rule, "no rule covers {} on a wrapper", claim.matcher)
                                      : value_of_access(rewriter, access);
  if (value) return claim_about(rewriter, *value, claim);
  return value.error().cause == Cause::no_rule && !whole.error().text.empty() ? whole : value;
}

std::optional<Rewrite> assertion_at(Rewriter& rewriter, const Node& node) {
  const Call expect = expect_in(node);
  if (!expect) return {};
  const Uses of_wrapper = rewriter.uses_at(expect.callee);
  if (const auto matcher = of_wrapper.empty() ? std::nullopt : wrapper_matcher_on(expect)) {
    const Node first = matcher->arguments.empty() ? Node() : matcher->arguments.front();
    const Access access{expect.node,
                        expect[0],
                        matcher->member,
                        matcher->arguments,
                        js::string_value(first).value_or(matcher->key),
                        rewriter.uses_at(expect.node)};
    if (access.uses.empty()) return cannot(Cause::never_ran, "its matcher reads what the wrapper does not have");
    return assertion_about(rewriter, access, matcher->claim);
  }
  const Expectation expectation = expectation_from_matcher_call(node);
  if (!expectation && !of_wrapper.empty()) return cannot(Cause::no_rule, "no rule covers its assertion on a wrapper");
  const auto access =
      of_wrapper.empty() ? rewriter.access_at(expect[0]) : Access{expect.node, expect[0], "expect", {}, "", of_wrapper};
  if (!expectation || !access) return {};
  return assertion_about(
      rewriter, *access,
      {std::string(expectation.matcher.name), expectation.matcher.arguments, expectation.is_negated});
}

// Code that never ran has no recording. It still uses a wrapper if other code has used the same variable as a wrapper.
bool uses_wrapper_unrecorded(const Rewriter& rewriter, const Node& member) {
  const Binding* binding =
      is_wrapper_member(js::property_of(member)) ? rewriter.file.binding_of(member.field("object")) : nullptr;
  const auto is_wrapper = [&](const Node& read) { return rewriter.context.uses.first_on(read) != nullptr; };
  return binding != nullptr && js::property_of(member) != "unmount" && std::ranges::any_of(binding->reads, is_wrapper);
}

}  // namespace

Rewrite check_rendered(const Access& access) {
  for (const WrapperAccess* use : access.uses) {
    if (!use->problem.empty()) return cannot(Cause::does_not_render, "it does not render in full: {}", use->problem);
  }
  return "";
}

Rewrite selection(Rewriter& rewriter, const Access& access, Wanted wanted) {
  TRY(check_rendered(access));
  return or_no_rule(first_success(kSelectionRules, rewriter, access, wanted), access);
}

Rewrite action(Rewriter& rewriter, const Access& access) {
  TRY(check_rendered(access));
  return or_no_rule(first_success(kValueRules, rewriter, access), access);
}

std::optional<Rewrite> apply_rules(Rewriter& rewriter, const Node& expression) {
  if (auto text = assertion_at(rewriter, expression)) return text;
  const Call call = expression.kind() == "call_expression" ? js::call_at(expression) : Call();
  if (call && renders(rewriter, call)) return rendering(rewriter, call);
  if (const auto called = call ? rewriter.access_at(call.callee) : std::nullopt) {
    if (called->name == "renderProp")
      return rewriter.print_list(call.arguments).and_then([&](const std::string& arguments) {
        return rendering_of_prop(rewriter, *called, arguments);
      });
    if (Rewrite event = rewriter.attempt([&] { return event_for_handler(rewriter, *called, call); })) return event;
  }
  if (const auto access = rewriter.access_at(expression)) return value_of_access(rewriter, *access);
  if (!call && uses_wrapper_unrecorded(rewriter, expression))
    return cannot(Cause::never_ran, "{} never ran", excerpt(expression.text(), 60));
  return {};
}

std::set<std::string_view> rule_names() {
  std::set<std::string_view> names;
  for (const auto& rule : kSelectionRules) names.insert(rule.name);
  for (const auto& rule : kValueRules) names.insert(rule.name);
  for (const auto& rule : kAssertionRules) names.insert(rule.name);
  return names;
}

}  // namespace regreen::enzyme

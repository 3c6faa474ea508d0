#include <algorithm>

#include "base/regex.h"
#include "recipes/enzyme/rules/rule.h"

namespace regreen::enzyme {
namespace {

using js::is_one_of;

// Ignores currency signs and thousands separators. Also accepts hundredths, so "2.50" shows 250.
bool shows_number(std::string text, const std::string& number) {
  static const Regex hundredths(R"(\.(\d\d)$)");
  static const Regex leading_zeros(R"(^(-?)0+(\d))");
  std::erase_if(text, [](char letter) { return !contains("-.0123456789", {&letter, 1}); });
  if (text == number || !hundredths.replace_first(text, R"(\1)")) return text == number;
  leading_zeros.replace_first(text, R"(\1\2)");
  return text == number;
}

// The element that the access was on, if there was one execution with one element.
const Element* only_element(const Rewriter& rewriter, const Access& access) {
  const QueryMatches matches = matches_of(rewriter, access.uses, &WrapperAccess::receiver);
  return matches.size() == 1 && matches[0].found.size() == 1 ? &matches[0].first() : nullptr;
}

// Whether the claim says that the prop is set or true, or that it is not.
std::optional<bool> expects_set(const Claim& claim) {
  return expects_a_value(claim) ? expects_a_value(claim) : expected_truth(claim);
}

}  // namespace

Rewrite assert_class_name(Rewriter& rewriter, const Access& access, const Claim& claim) {
  const auto name = js::string_value(claim.expected());
  const Element* element = only_element(rewriter, access);
  if (attribute_for(rewriter, access) != "class" || !name || claim.is_negated || trim(*name).empty() ||
      element == nullptr || !(claim.is_equality() || (claim.matcher == "toContain" && has(element->classes(), *name))))
    return other_form();
  return expect_code(
      TRY(receiver(rewriter, access)), true,
      fmt::format("toHaveClass({}{})", claim.expected().text(), claim.is_equality() ? ", { exact: true }" : ""));
}

Rewrite assert_field_state(Rewriter& rewriter, const Access& access, const Claim& claim) {
  const std::string attribute = attribute_for(rewriter, access);
  const Element* element = only_element(rewriter, access);
  const auto is_set = expects_set(claim);
  const auto is_tag = [&](std::initializer_list<std::string_view> tags) {
    return element == nullptr || is_one_of(element->tag, tags);
  };
  if (attribute == "checked" && is_set) return expect_code(TRY(receiver(rewriter, access)), *is_set, "toBeChecked()");
  if (attribute == "disabled" && is_set && is_tag({"button", "input", "select", "textarea", "option", "fieldset"}))
    return expect_code(TRY(receiver(rewriter, access)), true, *is_set ? "toBeDisabled()" : "toBeEnabled()");
  if (attribute != "value" || !claim.is_equality() || is_set) return other_form();

  const Value value = prop_in(access, *access.uses.front());
  const std::string type = element != nullptr ? element->attribute("type").value_or("") : "";
  const std::string field = TRY(receiver(rewriter, access));
  const std::string expected = TRY(rewriter.print(claim.expected()));
  // A date or number input clears a value that it cannot parse, but its attribute keeps the value.
  if (rewriter.task.strategy >= QueryStrategy::literal && value.type == "string" && element != nullptr &&
      element->attribute("value") == value.text)
    return expect_code(field, !claim.is_negated,
                       fmt::format("toHaveAttribute({}, {})", rewriter.context.quoted("value"), expected));
  const bool is_same_type = value.type == "string" ? !is_one_of(type, {"number", "checkbox", "radio"})
                                                   : value.type == "number" && type == "number";
  if (is_same_type && is_tag({"input", "select", "textarea"}))
    return expect_code(field, !claim.is_negated, fmt::format("toHaveValue({})", expected));
  if (value.type == "string") return other_form();
  return expect_code(as_element(rewriter, field, "HTMLInputElement") + ".value", !claim.is_negated,
                     fmt::format("toBe(String({}))", expected));
}

Rewrite assert_attribute(Rewriter& rewriter, const Access& access, const Claim& claim) {
  const std::string attribute = access.name == "attr" ? access.key : attribute_for(rewriter, access);
  if (is_one_of(attribute, {"", "style", "value", "checked"}) || (attribute == "class" && !expects_a_value(claim)))
    return other_form();
  const Value value = prop_in(access, *access.uses.front());
  const std::string name = rewriter.context.quoted(attribute);
  const bool is_name = is_one_of(attribute, {"aria-label", "alt", "title", "placeholder"});
  const std::string element = TRY(receiver(rewriter, access, {Shape::element, is_name ? Purpose::text : Purpose::any}));
  const bool is_flag = !is_one_of(value.type, {"string", "number"}) && !attribute.starts_with("aria-") &&
                       !attribute.starts_with("data-");
  if (const auto is_set = expects_set(claim); is_set && (is_flag || !claim.is_equality() || expects_a_value(claim))) {
    if (value.text == "false" && !is_flag)
      return expect_code(element, true, fmt::format("toHaveAttribute({}, {})", name, rewriter.context.quoted("false")));
    if (*is_set && !expects_a_value(claim) && value.type == "string")
      return expect_code(element, true, fmt::format("toHaveAttribute({}, expect.stringMatching(/./))", name));
    return expect_code(element, *is_set, fmt::format("toHaveAttribute({})", name));
  }
  if (!claim.is_equality() || is_flag) return other_form();
  const Node expected = claim.expected();
  const bool is_literal = is_one_of(expected.kind(), {"number", "true", "false", "unary_expression"});
  const std::string text = value.type == "string" ? TRY(rewriter.print(expected))
                           : is_literal           ? rewriter.context.quoted(expected.text())
                                                  : fmt::format("String({})", TRY(rewriter.print(expected)));
  return expect_code(element, !claim.is_negated, fmt::format("toHaveAttribute({}, {})", name, text));
}

// If a child displays the prop as its text, the rewrite asserts that text.
Rewrite assert_prop_as_text(Rewriter& rewriter, const Access& access, const Claim& claim) {
  const Element* element = only_element(rewriter, access);
  if (element == nullptr || access.key.empty() || access.is_on(&TreeNode::is_stub) || !claim.is_equality() ||
      claim.is_negated || !rewriter.is_idiomatic() || element->content.empty() ||
      !rewriter.context.is_deterministic(element->content))
    return other_form();
  const Value value = prop_in(access, *access.uses.front());
  const bool is_shown = value.type == "number" ? shows_number(element->content, value.text)
                                               : value.type == "string" && element->content == value.text &&
                                                     js::string_value(claim.expected());
  const auto matcher = is_shown ? exact_text_matcher(element->content) : std::nullopt;
  if (!matcher) return other_form();
  return expect_code(TRY(receiver(rewriter, access, {Shape::element, Purpose::text})), true, *matcher);
}

}  // namespace regreen::enzyme

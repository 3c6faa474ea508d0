// Whole assertions that jest-dom says better. One that none of these takes keeps its matcher, with a new subject.

#include <algorithm>

#include "base/regex.h"
#include "recipes/enzyme/instrument_tests.h"
#include "recipes/enzyme/rules/rewriter.h"

namespace regreen::enzyme {
namespace {

using js::is_one_of;

bool is_equality(const Expectation& one) { return is_one_of(one.matcher.name, {"toBe", "toEqual", "toStrictEqual"}); }

// Whether it holds its subject to be true or false, if it does either.
std::optional<bool> truth_of(const Expectation& one) {
  const std::string_view claim = is_equality(one) ? one.matcher[0].text() : one.matcher.name;
  if (is_one_of(claim, {"true", "toBeTruthy"})) return !one.is_negated;
  if (is_one_of(claim, {"false", "toBeFalsy"})) return one.is_negated;
  return {};
}

bool says_unset(const Expectation& one) {
  return is_one_of(is_equality(one) ? one.matcher[0].text() : one.matcher.name,
                   {"undefined", "null", "toBeUndefined", "toBeNull"});
}

std::string says(const std::string& subject, bool holds, const std::string& matcher) {
  return fmt::format("expect({}){}.{}", subject, holds ? "" : ".not", matcher);
}

// jest-dom compares text with its white space collapsed.
std::optional<std::string> exactly(const std::string& text) {
  if (!Regex(R"(([^\s\pZ]+( [^\s\pZ]+)*)?)").matches(text)) return {};
  return fmt::format("toHaveTextContent(/^{}$/)", js::regex_escaped(text));
}

// Whatever the currency and the marks between thousands, as it is or as hundredths: 250 as 2.50.
bool shows_number(std::string text, const std::string& number) {
  static const Regex hundredths(R"(\.(\d\d)$)");
  static const Regex leading_zeros(R"(^(-?)0+(\d))");
  std::erase_if(text, [](char letter) { return !contains("-.0123456789", {&letter, 1}); });
  if (text == number || !hundredths.replace_first(text, R"(\1)")) return text == number;
  leading_zeros.replace_first(text, R"(\1\2)");
  return text == number;
}

}  // namespace

Rewriter::Text Rewriter::assertion(const Expectation& expectation) {
  const Node subject = js::bare(expectation.subject());
  if (Text text = about_wrapper(expectation)) return text;
  if (Text text = about_part_of_class(expectation)) return text;
  const Binding* variable = script_.binding_of(subject);
  const Call getting = js::call_at(variable != nullptr ? variable->initial() : subject);
  // getDOMNode threw where there was no node, but querySelector gives null, which is defined.
  if (expectation.matcher.name == "toBeDefined" && !expectation.is_negated && getting.name == "getDOMNode")
    return says(print(subject), true, "toBeInTheDocument()");
  if (const auto prop = prop_at(subject)) return about_prop(expectation, *prop);
  if (js::property_of(subject) == "length" && flow_.held_by(subject.field("object")) != Holds::nothing)
    return about_count(expectation, subject.field("object"), subject);
  const Call call = js::call_at(subject);
  if (!call.object || flow_.held_by(call.object) == Holds::nothing) return {};
  return call.name == "text" ? about_text(expectation, call) : about_method(expectation, call);
}

Rewriter::Text Rewriter::about_wrapper(const Expectation& expectation) {
  const std::string_view matcher = expectation.matcher.name;
  const Call serialising = js::call_at(expectation.subject());
  const bool is_serialised =
      serialising.name == "debug" || (script_.comes_from_enzyme(serialising.callee) && !flow_.renders(serialising));
  const Node wrapper = !is_serialised                ? expectation.subject()
                       : serialising.name == "debug" ? serialising.object
                                                     : serialising[0];
  const Holds held = flow_.held_by(wrapper);
  if (held == Holds::nothing) return {};
  const QueryMatches seen = sightings(uses_at(is_serialised ? js::call_at(wrapper).callee : expectation.expect.callee),
                                      is_serialised ? &Use::selected : &Use::receiver);

  if (matcher == "toMatchSnapshot") {
    for (const auto& page : context_.original.survey.pages) {
      if (page.site == site_of(expectation.expect.callee))
        needs_.snapshots[page.key] = held == Holds::root ? page.container : page.element;
    }
    return says(held == Holds::root ? overlay(wrapper) + ".container" : dom(wrapper, {}, seen), true,
                "toMatchSnapshot" + arguments_of(expectation.matcher));
  }
  if (matcher == "toHaveLength") return about_count(expectation, wrapper, expectation.expect.callee);
  if (matcher == "toExist") return presence(wrapper, seen, !expectation.is_negated, Purpose::any);
  // A wrapper is truthy whatever it holds, so these said nothing. They now say what their author meant, if that is so.
  if (truth_of(expectation) == true || (matcher == "toBeDefined" && !expectation.is_negated) ||
      (says_unset(expectation) && expectation.is_negated)) {
    const bool is_there = std::ranges::none_of(seen, [](const QueryMatch& sighting) { return sighting.found.empty(); });
    if (is_there && held == Holds::nodes && matcher == "toBeNull")
      return says(dom(wrapper, {Shape::optional}, seen), false, "toBeNull()");
    if (is_there) return presence(wrapper, seen, true, Purpose::any);
    if (held == Holds::root) return says(overlay(wrapper), true, "toBeTruthy()");
    return stuck("it asserts that a wrapper exists, which held although nothing was found");
  }
  return stuck(fmt::format("no rule covers {} on a wrapper", matcher));
}

Rewriter::Text Rewriter::about_count(const Expectation& expectation, const Node& wrapper, const Node& site) {
  const QueryMatches seen = sightings(uses_at(site), &Use::receiver);
  const std::string_view matcher = expectation.matcher.name;
  std::string count = expectation.matcher[0] ? print(expectation.matcher[0]) : "";
  const bool says_some = matcher == "toBeGreaterThan"          ? count == "0"
                         : matcher == "toBeGreaterThanOrEqual" ? count == "1"
                                                               : matcher == "toBeTruthy";
  if (says_some || matcher == "toBeFalsy")
    return presence(wrapper, seen, says_some != expectation.is_negated, Purpose::any);
  if (!is_equality(expectation) && matcher != "toHaveLength") return {};
  if (count == "0") return presence(wrapper, seen, expectation.is_negated, Purpose::any);

  const std::string written = count;
  const std::string earlier = obstacle_;
  for (const auto& sighting : seen) {
    if (sighting.found.size() == sighting.use->receiver.size()) continue;
    // A component and its element are two nodes to Enzyme, and one to the DOM.
    if (seen.size() > 1 || sighting.found.empty() || count != std::to_string(sighting.use->receiver.size()))
      stuck("it counts components that the DOM does not show");
    count = std::to_string(sighting.found.size());
  }
  const std::string list = dom(wrapper, {Shape::list, Purpose::count}, seen);
  if (obstacle_ != earlier) {
    const std::string obstacle = std::exchange(obstacle_, earlier);
    if (const Text instances = instances_of(wrapper, seen))
      return says(*instances, !expectation.is_negated, fmt::format("toHaveLength({})", written));
    const Text text = written == "1" && !expectation.is_negated ? was_rendered(wrapper, seen) : Text();
    return text ? *text : stuck(obstacle);
  }
  // getBy fails for two as it does for none.
  std::string single = list;
  if (count == "1" && !expectation.is_negated &&
      Regex(R"(\.getAllBy(\w+\([^()]*\))$)").replace_first(single, R"(.getBy\1)"))
    return says(single, true, "toBeInTheDocument()");
  return says(list, !expectation.is_negated, fmt::format("toHaveLength({})", count));
}

std::string Rewriter::presence(const Node& wrapper, const QueryMatches& seen, bool is_there, Purpose purpose) {
  if (flow_.held_by(wrapper) == Holds::root) return emptiness(wrapper, !is_there);
  const Binding* binding = script_.binding_of(wrapper);
  const bool is_list = binding != nullptr && flow_.shape_for(*binding) == Shape::list;
  if (is_list || std::ranges::any_of(seen, [](const QueryMatch& sighting) { return sighting.found.size() > 1; })) {
    return says(dom(wrapper, {Shape::list, Purpose::count}, seen), !is_there, "toHaveLength(0)");
  }
  return says(dom(wrapper, {Shape::optional, purpose}, seen), is_there, "toBeInTheDocument()");
}

std::string Rewriter::emptiness(const Node& root, bool is_empty) {
  const bool is_recent = context_.original.packages.jest_dom >= Version{5, 9};
  return says(overlay(root) + ".container", is_empty, is_recent ? "toBeEmptyDOMElement()" : "toBeEmpty()");
}

Rewriter::Text Rewriter::about_text(const Expectation& expectation, const Call& call) {
  const Node expected = expectation.matcher[0];
  const auto text = js::string_value(expected);
  if (const auto matcher = is_equality(expectation) && text ? exactly(*text) : std::nullopt)
    return says(text_holder(call.callee), !expectation.is_negated, *matcher);
  const bool is_partial =
      is_one_of(expectation.matcher.name, {"toContain", "toMatch"}) && (!text || (!text->empty() && exactly(*text)));
  if (!is_partial) return {};
  return says(text_holder(call.callee, expectation.is_negated || contains(expected.text(), "<")),
              !expectation.is_negated, "toHaveTextContent" + arguments_of(expectation.matcher));
}

Rewriter::Text Rewriter::about_prop(const Expectation& expectation, const Prop& prop) {
  const std::string attribute = attribute_behind(prop);
  const Node expected = expectation.matcher[0];
  const bool holds = !expectation.is_negated;
  const auto truth = says_unset(expectation) ? std::optional(!holds) : truth_of(expectation);
  const auto element = [&](Purpose purpose = Purpose::any) { return receiver(prop.member, {Shape::element, purpose}); };
  const Value value = prop.recorded.empty() ? Value{"string"} : prop.recorded.front().second;
  const QueryMatches seen = sightings(uses_at(prop.member), &Use::receiver);
  const Element* shown = seen.size() == 1 && seen[0].found.size() == 1 ? &seen[0].first() : nullptr;

  if (attribute.empty()) {
    // A child's prop that its text plainly shows is asserted by that text.
    const bool shows_it = shown != nullptr && is_equality(expectation) && holds && context_.is_steady(shown->content) &&
                          task_.strategy == QueryStrategy::idiomatic &&
                          (value.type == "number" ? shows_number(shown->content, value.text)
                                                  : value.type == "string" && shown->content == value.text);
    const auto matcher = shows_it && !shown->content.empty() ? exactly(shown->content) : std::nullopt;
    return matcher ? says(element(Purpose::text), true, *matcher) : Text();
  }
  if (attribute == "class") {
    const auto name = js::string_value(expected);
    const bool is_whole = is_equality(expectation);
    if (!name || !holds || trim(*name).empty() || shown == nullptr ||
        !(is_whole || (expectation.matcher.name == "toContain" && has(shown->classes(), *name))))
      return {};
    return says(element(), true,
                fmt::format("toHaveClass({}{})", expected.text(), is_whole ? ", { exact: true }" : ""));
  }
  if (attribute == "style") return {};
  if (attribute == "checked") return truth ? says(element(), *truth, "toBeChecked()") : Text();
  if (attribute == "value") {
    const bool is_plain_text =
        value.type == "string" &&
        (shown == nullptr || !is_one_of(shown->attribute("type").value_or(""), {"number", "checkbox", "radio"}));
    if (!is_equality(expectation)) return {};
    // A field of dates or numbers empties itself of what it cannot read, but its attribute keeps that.
    if (task_.strategy == QueryStrategy::literal && value.type == "string" && shown != nullptr &&
        shown->attribute("value") == value.text) {
      return says(element(), holds, fmt::format("toHaveAttribute({}, {})", context_.quoted("value"), print(expected)));
    }
    const bool is_field = shown == nullptr || is_one_of(shown->tag, {"input", "select", "textarea"});
    if (is_field &&
        (is_plain_text || (value.type == "number" && shown != nullptr && shown->attribute("type") == "number"))) {
      return says(element(), holds, "toHaveValue" + arguments_of(expectation.matcher));
    }
    return value.type == "string" ? Text()
                                  : says(prop_value(prop), holds, fmt::format("toBe(String({}))", print(expected)));
  }
  const bool is_switch = value.type != "string" && value.type != "number" && !attribute.starts_with("aria-") &&
                         !attribute.starts_with("data-");
  if (attribute == "disabled" && truth &&
      (shown == nullptr || is_one_of(shown->tag, {"button", "input", "select", "textarea", "option", "fieldset"}))) {
    return says(element(), true, *truth ? "toBeDisabled()" : "toBeEnabled()");
  }
  const std::string name = context_.quoted(attribute);
  if (truth && (is_switch || !is_equality(expectation) || says_unset(expectation))) {
    if (value.text != "false" || is_switch)
      return says(element(Purpose::text), *truth, fmt::format("toHaveAttribute({})", name));
    return says(element(), true, fmt::format("toHaveAttribute({}, {})", name, context_.quoted("false")));
  }
  if (!is_equality(expectation)) return {};
  const bool is_literal = is_one_of(expected.kind(), {"number", "true", "false", "unary_expression"});
  const std::string text = value.type == "string" ? print(expected)
                           : is_literal           ? context_.quoted(expected.text())
                                                  : fmt::format("String({})", print(expected));
  return says(
      element(is_one_of(attribute, {"aria-label", "alt", "title", "placeholder"}) ? Purpose::text : Purpose::any),
      holds, fmt::format("toHaveAttribute({}, {})", name, text));
}

// `prop("className").includes("big")`, or the same with indexOf.
Rewriter::Text Rewriter::about_part_of_class(const Expectation& expectation) {
  const Node subject = js::bare(expectation.subject());
  const bool compares = subject.kind() == "binary_expression" &&
                        is_one_of(subject.field("operator").text(), {">", "!==", "!="}) &&
                        subject.field("right").text() == "-1";
  const Call search = js::call_at(compares ? subject.field("left") : subject);
  const auto prop = search.name == (compares ? "indexOf" : "includes") && truth_of(expectation) == true
                        ? prop_at(js::bare(search.object))
                        : std::nullopt;
  const auto name = js::string_value(search[0]);
  if (!prop || !name || attribute_behind(*prop) != "class") return {};
  const auto has_it = [&](const auto& record) { return has(split(record.second.text, ' '), *name); };
  return std::ranges::all_of(prop->recorded, has_it)
             ? says(receiver(prop->member, {}), true, "toHaveClass" + arguments_of(search))
             : Text();
}

Rewriter::Text Rewriter::about_method(const Expectation& expectation, const Call& call) {
  const auto truth = truth_of(expectation);
  const bool holds = !expectation.is_negated;
  const bool on_root = flow_.held_by(call.object) == Holds::root;
  const Uses uses = uses_at(call.callee);
  if (call.name == "hasClass" && truth) {
    if (call[0].kind() == "regex")
      return says(receiver(call.callee, {}) + ".className", *truth, "toMatch" + arguments_of(call));
    return says(receiver(call.callee, {}), *truth, "toHaveClass" + arguments_of(call));
  }
  if (call.name == "exists" && truth && !call[0])
    return presence(call.object, sightings(uses, &Use::receiver), *truth, Purpose::any);
  if (call.name == "exists" && truth) {
    const QueryMatches seen = sightings(uses, &Use::selected);
    const bool are_many =
        std::ranges::any_of(seen, [](const QueryMatch& sighting) { return sighting.found.size() > 1; });
    Call finding = call;
    finding.name = "find";
    return are_many ? says(found(finding, {Shape::list, Purpose::count}, seen), !*truth, "toHaveLength(0)")
                    : says(found(finding, {Shape::optional}, seen), *truth, "toBeInTheDocument()");
  }
  if (call.name == "isEmptyRender" && truth && on_root) return emptiness(call.object, *truth);
  if (call.name == "is" && truth && js::string_value(call[0]) == ":focus")
    return says(receiver(call.callee, {}), *truth, "toHaveFocus()");
  if (std::string name;
      call.name == "is" && truth && Regex(R"(\.([\w-]+))").matches(js::string_value(call[0]).value_or(""), &name)) {
    return says(receiver(call.callee, {}), *truth, fmt::format("toHaveClass({})", context_.quoted(name)));
  }
  const bool says_blank =
      says_unset(expectation) || (is_equality(expectation) && js::string_value(expectation.matcher[0]) == "");
  if (is_one_of(call.name, {"type", "html", "getElement"}) && says_blank && on_root)
    return emptiness(call.object, holds);
  if (!is_equality(expectation)) return {};

  const auto text = js::string_value(expectation.matcher[0]);
  if (is_one_of(call.name, {"type", "name"}) && holds)
    return was_rendered(call.object, sightings(uses, &Use::receiver));
  if (call.name == "attr" && text) {
    return says(receiver(call.callee, {}), holds,
                fmt::format("toHaveAttribute({}, {})", print(call[0]), print(expectation.matcher[0])));
  }
  if (call.name == "html" && text && holds) {
    std::string expected = print(expectation.matcher[0]);
    const std::string subject = markup(call, &expected);
    return says(subject, true, fmt::format("{}({})", expectation.matcher.name, expected));
  }
  return {};
}

}  // namespace regreen::enzyme

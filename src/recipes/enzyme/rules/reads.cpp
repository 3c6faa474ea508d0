#include <algorithm>

#include "base/regex.h"
#include "recipes/enzyme/rules/rule.h"

namespace regreen::enzyme {
namespace {

using js::is_one_of;

// The probe truncates an element's text, so only the start is compared.
constexpr std::size_t kRecordedTextLength = 400;

bool is_boolean_attribute(std::string_view prop) {
  return is_one_of(prop, {"disabled", "hidden", "readOnly", "required", "multiple", "open"});
}

// Server rendering closes empty tags and spaces styles in its own way.
std::string normalised_markup(std::string html) {
  Regex(R"(\s|/|;|=""|data-reactroot)").replace_all(html, "");
  std::ranges::sort(html);
  return html;
}

Rewrite check_counts_elements(const Access& access) {
  if (access.always([](const WrapperAccess& use) { return use.receiver.size() == elements_of(use.receiver).size(); }))
    return "";
  return cannot(Cause::not_in_dom, "it counts components that the DOM does not show");
}

bool is_element_of_dom(const TreeNode& node) { return node.is_host() && !node.is_stub; }

}  // namespace

Rewrite read_length(Rewriter& rewriter, const Access& access) {
  TRY(check_counts_elements(access));
  return TRY(receiver(rewriter, access, {Shape::list, Purpose::count})) + ".length";
}

Rewrite read_existence(Rewriter& rewriter, const Access& access) {
  if (access.name == "isEmptyRender")
    return access.is_on_root()
               ? Rewrite(fmt::format("!{}.container.hasChildNodes()", TRY(view_of(rewriter, access.object))))
               : other_form();
  const Wanted list{Shape::list, Purpose::count};
  return fmt::format("({}.length > 0)",
                     TRY(access[0] ? selection(rewriter, access, list) : receiver(rewriter, access, list)));
}

Rewrite class_name_in(Rewriter& rewriter, const Access& access) {
  if (access[0].text().starts_with("`.")) {
    const Nodes parts = access[0].named_children();
    const bool is_one_value = parts.size() == 2 && parts[0].text() == "." && parts[1].kind() == "template_substitution";
    return is_one_value ? rewriter.print(parts[1].named_children().front())
                        : TRY(rewriter.print(access[0])).erase(1, 1);
  }
  return access.key.starts_with('.') ? rewriter.context.quoted(access.key.substr(1)) : rewriter.print(access[0]);
}

Rewrite read_element(Rewriter& rewriter, const Access& access) {
  if (access.name == "instance" && !access.is_on(is_element_of_dom)) return other_form();
  if (access.name == "instance" && access.uses.front()->is_shallow) return other_form();
  const auto is_css = [](const WrapperAccess& use) {
    return !use.selector.empty() && use.selector == use.arguments.at(0).text;
  };
  if (access.name == "is" && !access.always(is_css)) return other_form();
  const bool reads_text = contains(js::statement_around(access.node).text(), "textContent");
  const std::string element =
      TRY(receiver(rewriter, access, {Shape::element, reads_text ? Purpose::text : Purpose::any}));
  if (access.name == "hasClass")
    return fmt::format("{}.classList.contains({})", element, TRY(class_name_in(rewriter, access)));
  if (access.name == "is") return fmt::format("{}.matches({})", element, TRY(rewriter.print(access[0])));
  if (access.name == "attr") return fmt::format("{}.getAttribute({})", element, TRY(rewriter.print(access[0])));
  if (access.name == "val") return as_element(rewriter, element, "HTMLInputElement") + ".value";
  const Node type = access.node.field("type_arguments");
  return type ? as_element(rewriter, element, type.named_children().front().text()) : element;
}

Rewrite element_with_text(Rewriter& rewriter, const Access& access, bool is_whole) {
  const QueryMatches matches = matches_of(rewriter, access.uses, &WrapperAccess::receiver);
  const auto has_the_text = [&](const QueryMatch& match, int index) {
    return index >= 0 && (match.use->member != "text" || (!is_whole && match.use->is_shallow) ||
                          match.snapshot->elements[index].content.substr(0, kRecordedTextLength) ==
                              match.use->value.text.substr(0, kRecordedTextLength));
  };
  const bool is_one_element = std::ranges::all_of(
      matches, [&](const QueryMatch& match) { return match.found.size() == 1 && has_the_text(match, match.found[0]); });
  if (access.is_on_root() && std::ranges::all_of(matches, [&](const QueryMatch& match) {
        return has_the_text(match, match.use->container);
      })) {
    const std::string container = TRY(view_of(rewriter, access.object)) + ".container";
    return is_one_element
               ? accessible_query(rewriter, access, matches, {Shape::element, Purpose::text}).value_or(container)
               : container;
  }
  if (is_one_element) return receiver(rewriter, access, {Shape::element, Purpose::text});

  // A text node has no element, but its parent may have no other text.
  auto parent = access.is_on([](const TreeNode& node) { return node.kind == "text"; })
                    ? rewriter.access_at(access.object)
                    : std::nullopt;
  if (parent && is_one_of(parent->name, {"at", "first", "last"})) parent = rewriter.access_at(parent->object);
  const QueryMatches parents = parent ? matches_of(rewriter, parent->uses, &WrapperAccess::receiver) : QueryMatches();
  const auto is_all_its_text = [](const QueryMatch& whole, const QueryMatch& part) {
    return whole.found.size() == 1 && whole.first().content == part.use->value.text;
  };
  if (parent && std::ranges::equal(parents, matches, is_all_its_text))
    return receiver(rewriter, *parent, {Shape::element, Purpose::text});
  return cannot(Cause::not_in_dom, "Enzyme's text() differs from the text in the DOM");
}

Rewrite read_text(Rewriter& rewriter, const Access& access) {
  if (access.name == "contains" && access.uses.front()->arguments.at(0).type != "string") return other_form();
  const std::string text = as_element(rewriter, TRY(element_with_text(rewriter, access)) + ".textContent", "string");
  return access.name == "text" ? text : fmt::format("{}.includes({})", text, TRY(rewriter.print(access[0])));
}

Rewrite markup_of(Rewriter& rewriter, const Access& access, std::string* expected) {
  const auto is_always = [&](std::string WrapperAccess::* html) {
    return access.always([&](const WrapperAccess& use) {
      const std::string recorded = use.value.type == "null" ? "" : use.value.text;
      if (use.value.type == "string" && use.*html == recorded) return true;
      if (normalised_markup(use.*html) != normalised_markup(recorded)) return false;
      if (expected != nullptr && access.uses.size() == 1) *expected = rewriter.context.quoted(use.*html);
      return true;
    });
  };
  if (access.is_on_root() && is_always(&WrapperAccess::inner_html))
    return TRY(view_of(rewriter, access.object)) + ".container.innerHTML";
  if (is_always(&WrapperAccess::outer_html))
    return TRY(receiver(rewriter, access, {Shape::element, Purpose::text})) + ".outerHTML";
  return cannot(Cause::not_in_dom, "Enzyme's html() differs from the markup in the DOM");
}

Rewrite read_markup(Rewriter& rewriter, const Access& access) {
  // A stored snapshot would have to change with any difference.
  const auto is_exact = [](const WrapperAccess& use) {
    return use.value.text == use.inner_html || use.value.text == use.outer_html;
  };
  if (contains(js::statement_around(access.node).text(), "Snapshot") && !access.always(is_exact))
    return cannot(Cause::not_in_dom, "Enzyme's html() differs from the markup in the DOM");
  return markup_of(rewriter, access, nullptr);
}

Rewrite read_type(Rewriter& rewriter, const Access& access) {
  if (access.is_on(is_element_of_dom)) return TRY(receiver(rewriter, access)) + ".localName";
  if (access.name != "name" || !access.is_on(&TreeNode::is_stub)) return other_form();
  return TRY(receiver(rewriter, access)) + ".dataset.testid";
}

Rewrite iterate(Rewriter& rewriter, const Access& access) {
  TRY(check_counts_elements(access));
  const std::string list = as_array(TRY(receiver(rewriter, access, {Shape::list, Purpose::count})));
  return fmt::format("{}.{}{}", list, replace_all(access.name, "Where", ""),
                     TRY(rewriter.print_children(access.node.field("arguments"))));
}

Value prop_in(const Access& access, const WrapperAccess& use) {
  if (use.member != "props") return use.value;
  return use.value.members.contains(access.key) ? use.value.members.at(access.key) : Value();
}

std::string attribute_for(const Rewriter& rewriter, const Access& access) {
  const std::string& prop = access.key;
  std::string name = prop == "className" ? "class" : prop == "htmlFor" ? "for" : lowercase(prop);
  const bool is_shown = !prop.empty() && access.always([&](const WrapperAccess& use) {
    const ElementIndexes indexes = elements_of(use.receiver);
    if (indexes.size() != 1 || use.receiver[0].is_stub) return false;
    const Element& element = rewriter.context.uses.dom_of(use).elements.at(indexes[0]);
    const Value value = prop_in(access, use);
    const bool is_host = use.receiver[0].is_host();
    const bool is_unset = is_one_of(value.type, {"undefined", "null"});
    if (is_one_of(name, {"value", "checked"}) && use.state.at(name).type != "undefined")
      return use.state.at(name).text == (!is_unset ? value.text : name == "value" ? "" : "false");
    if (is_boolean_attribute(prop))
      return element.attribute(name).has_value() == (value.text == "true") && (is_host || element.attribute(name));
    if (name == "style") return is_host;
    if (is_unset) return is_host && !element.attribute(name) && !prop.starts_with("on") && prop != "children";
    if (element.attribute(prop)) name = prop;  // as in SVG
    return is_one_of(value.type, {"string", "number", "boolean"}) && element.attribute(name) == value.text;
  });
  return is_shown ? name : "";
}

Rewrite read_prop_from_dom(Rewriter& rewriter, const Access& access) {
  const auto all_are = [&](std::string_view type) {
    return access.always([&](const WrapperAccess& use) { return prop_in(access, use).type == type; });
  };
  const std::string attribute = attribute_for(rewriter, access);
  if (attribute == "style") {
    // The DOM has each value as a text with its unit, so only single texts can be read from there.
    const std::string name = js::property_of(js::member_on(access.node));
    const auto is_text = [&](const WrapperAccess& use) {
      const Value style = prop_in(access, use);
      return style.members.contains(name) && style.members.at(name).type == "string";
    };
    return access.always(is_text) ? Rewrite(TRY(receiver(rewriter, access)) + ".style") : other_form();
  }
  if ((attribute == "value" && all_are("string")) ||
      (all_are("boolean") && (attribute == "checked" || (!attribute.empty() && is_boolean_attribute(access.key)))))
    return as_element(rewriter, TRY(receiver(rewriter, access)), "HTMLInputElement") + "." + access.key;
  if (attribute == "class" && all_are("string") &&
      access.is_on([](const TreeNode& node) { return node.name != "svg"; }))
    return TRY(receiver(rewriter, access)) + ".className";
  if (!attribute.empty() && attribute != "checked" &&
      (all_are("string") || all_are("number") || all_are("undefined"))) {
    const std::string text =
        fmt::format("{}.getAttribute({})", TRY(receiver(rewriter, access, {Shape::element, Purpose::text})),
                    rewriter.context.quoted(attribute));
    // A missing attribute is null, where a missing prop was undefined.
    const bool tests_for_undefined =
        all_are("undefined") || contains(lowercase(js::statement_around(access.node).text()), "defined");
    return all_are("number")     ? "parseFloat(" + as_element(rewriter, text, "string") + ")"
           : tests_for_undefined ? "(" + text + " || undefined)"
                                 : text;
  }
  const auto is_the_text = [&](const WrapperAccess& use) {
    const ElementIndexes indexes = elements_of(use.receiver);
    return indexes.size() == 1 && !use.receiver[0].is_stub &&
           rewriter.context.uses.dom_of(use).elements.at(indexes[0]).content == prop_in(access, use).text;
  };
  if (access.key.empty() || !all_are("string") || !access.always(is_the_text)) return other_form();
  return as_element(rewriter, TRY(receiver(rewriter, access, {Shape::element, Purpose::text})) + ".textContent",
                    "string");
}

}  // namespace regreen::enzyme

// What a test reads from a wrapper, as the same value from the DOM. Each is held against what was recorded.

#include <algorithm>

#include "base/regex.h"
#include "recipes/enzyme/rules/rewriter.h"

namespace regreen::enzyme {
namespace {

using js::is_one_of;

constexpr std::size_t kRecordedText = 400;

bool is_switch(std::string_view prop) {
  return is_one_of(prop, {"disabled", "hidden", "readOnly", "required", "multiple", "open"});
}

std::string attribute_name(const std::string& prop) {
  return prop == "className" ? "class" : prop == "htmlFor" ? "for" : lowercase(prop);
}

// Server rendering closes empty tags and spaces styles in its own way.
std::string as_any_renderer_would(std::string html) {
  Regex(R"(\s|/|;|=""|data-reactroot)").replace_all(html, "");
  std::ranges::sort(html);
  return html;
}

}  // namespace

Rewriter::Text Rewriter::read(const Node& node) {
  const Call call = node.kind() == "call_expression" ? js::call_at(node) : Call();
  if (const auto handler = call ? prop_at(call.callee) : std::nullopt;
      handler && Regex("on[A-Z].*").matches(handler->name)) {
    const auto is_on_host = [](const auto& record) { return record.first->receiver.at(0).is_host(); };
    if (std::ranges::all_of(handler->recorded, is_on_host))
      return event(handler->member, handler->name.substr(2), call.arguments, {});
  }
  if (const auto prop = prop_at(node)) return prop_value(*prop);

  const Node member = call ? call.callee : node;
  if (member.kind() != "member_expression" || flow_.held_by(member.field("object")) == Holds::nothing) return {};
  if (!call) {
    if (js::property_of(member) != "length") return stuck(fmt::format("no rule covers {}", js::property_of(member)));
    const Uses uses = uses_at(member);
    const auto counts_elements = [](const Use* use) {
      return use->receiver.size() == elements_of(use->receiver).size();
    };
    return std::ranges::all_of(uses, counts_elements) ? receiver(member, {Shape::list, Purpose::count}) + ".length"
                                                      : stuck("it counts components that the DOM does not show");
  }
  const bool acts = is_one_of(call.name, {"simulate", "setProps", "setState", "unmount"});
  if (flow_.held_by(node) == Holds::nothing ||
      (acts && is_one_of(node.parent().kind(), {"expression_statement", "arrow_function"})))
    return method(call);
  return {};
}

std::string Rewriter::method(const Call& call) {
  const std::string_view name = call.name;
  const Node member = call.callee;
  const Uses uses = uses_at(member);
  if (name == "simulate") {
    const auto event_name = uses.empty() ? js::string_value(call[0]) : uses.front()->given.at(0).text;
    if (!event_name || !js::string_value(call[0])) return stuck("the event that it simulates is not written out");
    return event(member, *event_name, {call.arguments.begin() + 1, call.arguments.end()},
                 uses.empty() ? std::vector<Value>() : uses.front()->given);
  }
  if (name == "setProps") return rerendering(call);
  if (is_one_of(name, {"unmount", "detach"})) return unmounting(call);
  if (name == "getDOMNode")
    return receiver(
        member,
        {Shape::element, contains(js::statement_around(member).text(), "textContent") ? Purpose::text : Purpose::any});
  if (name == "text") return text_holder(member) + ".textContent";
  if (name == "html") return markup(call);
  if (name == "hasClass") return receiver(member, {}) + ".classList.contains" + arguments_of(call);
  if (name == "attr") return receiver(member, {}) + ".getAttribute" + arguments_of(call);
  if (name == "val") return receiver(member, {}) + ".value";
  if (name == "is" && std::ranges::all_of(uses, &Use::is_css) && js::string_value(call[0]))
    return receiver(member, {}) + ".matches" + arguments_of(call);
  if (name == "exists" && !call[0])
    return fmt::format("({}.length > 0)", receiver(member, {Shape::list, Purpose::count}));
  if (is_one_of(name, {"type", "name"}) &&
      std::ranges::all_of(uses, [](const Use* use) { return !use->receiver.empty() && use->receiver[0].is_host(); })) {
    return receiver(member, {}) + ".localName";
  }
  if (name == "contains" &&
      (uses.empty() ? js::string_value(call[0]).has_value() : uses[0]->given.at(0).type == "string"))
    return text_holder(member) + ".textContent.includes" + arguments_of(call);
  if (is_one_of(name, {"map", "forEach"})) return iteration(call);
  if (name == "instance") return instance(member);
  if (name == "state") {
    const std::string key = js::string_value(call[0]).value_or("");
    return instance(member) + ".state" +
           (js::is_identifier(key) ? "." + key
            : call[0]              ? "[" + print(call[0]) + "]"
                                   : "");
  }
  if (name == "setState")
    return fmt::format("{}(() => {}.setState{})", context_.library("act"), instance(member), arguments_of(call));
  if (name == "props") return props_of_child(member);
  if (name == "invoke" && js::string_value(call[0])) return props_of_child(member) + "." + *js::string_value(call[0]);
  return stuck(fmt::format("no rule covers {}()", name));
}

// The element whose text is the wrapper's. A shallow rendering shows <Child /> for a child's, so only a part may agree.
std::string Rewriter::text_holder(const Node& member, bool whole) {
  const Uses uses = uses_at(member);
  const QueryMatches seen = sightings(uses, &Use::receiver);
  const auto has_the_text = [&](const QueryMatch& sighting, int place) {
    const std::string& text = sighting.use->value.text;
    return place >= 0 &&
           (sighting.use->member != "text" || (!whole && sighting.use->is_shallow) ||
            sighting.scene->elements[place].content.substr(0, kRecordedText) == text.substr(0, kRecordedText));
  };
  const bool is_one_element = std::ranges::all_of(
      seen, [&](const QueryMatch& one) { return one.found.size() == 1 && has_the_text(one, one.found[0]); });
  const Node object = member.field("object");
  if (flow_.held_by(object) == Holds::root &&
      std::ranges::all_of(seen, [&](const QueryMatch& one) { return has_the_text(one, one.use->container); })) {
    const std::string container = overlay(object) + ".container";
    return is_one_element ? as_a_user({Shape::element, Purpose::text}, seen).value_or(container) : container;
  }
  return is_one_element ? receiver(member, {Shape::element, Purpose::text})
                        : stuck("the text that Enzyme gives is not that of the DOM");
}

// Where the DOM spells the same markup otherwise, `instead` gets that spelling.
std::string Rewriter::markup(const Call& call, std::string* instead) {
  const Uses uses = uses_at(call.callee);
  const auto always = [&](std::string Use::* html) {
    return std::ranges::all_of(uses, [&](const Use* use) {
      const std::string recorded = use->value.type == "null" ? "" : use->value.text;
      if (use->value.type == "string" && use->*html == recorded) return true;
      if (instead == nullptr || uses.size() > 1 || as_any_renderer_would(use->*html) != as_any_renderer_would(recorded))
        return false;
      *instead = context_.quoted(use->*html);
      return true;
    });
  };
  if (flow_.held_by(call.object) == Holds::root && always(&Use::inner_html))
    return overlay(call.object) + ".container.innerHTML";
  return always(&Use::outer_html) ? receiver(call.callee, {Shape::element, Purpose::text}) + ".outerHTML"
                                  : stuck("the markup that Enzyme gives is not that of the DOM");
}

std::string Rewriter::iteration(const Call& call) {
  const auto counts_elements = [](const Use* use) { return use->receiver.size() == elements_of(use->receiver).size(); };
  if (!std::ranges::all_of(uses_at(call.callee), counts_elements))
    return stuck("it goes through components that the DOM does not show");
  const std::string list = receiver(call.callee, {Shape::list, Purpose::count});
  const bool is_array = Regex(R"(AllBy\w+\(.*\)$)").search(list);
  return fmt::format("{}.{}{}", is_array ? list : "Array.from(" + list + ")", call.name, arguments_of(call));
}

// `wrapper.prop("name")` or `wrapper.props().name`.
std::optional<Rewriter::Prop> Rewriter::prop_at(const Node& node) {
  const bool is_member = is_one_of(node.kind(), {"member_expression", "subscript_expression"});
  const Call call = js::call_at(is_member ? node.field("object") : node);
  if (call.name != (is_member ? "props" : "prop") || flow_.held_by(call.object) == Holds::nothing) return {};
  Prop prop{call.callee, is_member ? js::property_of(node) : js::string_value(call[0]).value_or("")};
  if (prop.name.empty()) return {};
  for (const Use* use : uses_at(call.callee)) {
    const auto member = use->value.members.find(prop.name);
    if (use->receiver.empty()) continue;
    prop.recorded.emplace_back(use, !is_member                           ? use->value
                                    : member != use->value.members.end() ? member->second
                                                                         : Value());
  }
  return prop;
}

// The attribute that always showed the prop, or nothing.
std::string Rewriter::attribute_behind(const Prop& prop) const {
  const std::string name = attribute_name(prop.name);
  const bool always = std::ranges::all_of(prop.recorded, [&](const auto& record) {
    const auto& [use, value] = record;
    const Places places = elements_of(use->receiver);
    if (places.size() != 1) return false;
    const auto attribute = context_.original.survey.scenes[use->scene].elements[places[0]].attribute(name);
    const bool is_host = use->receiver[0].is_host();
    const bool is_unset = is_one_of(value.type, {"undefined", "null"});
    if (is_one_of(name, {"value", "checked"}) && use->state.at(name).type != "undefined")
      return use->state.at(name).text == (is_unset ? "" : value.text);
    if (is_switch(prop.name)) return attribute.has_value() == (value.text == "true") && (is_host || attribute);
    if (name == "style") return is_host;
    return is_unset ? is_host && !attribute
                    : is_one_of(value.type, {"string", "number", "boolean"}) && attribute == value.text;
  });
  return always ? name : "";
}

std::string Rewriter::prop_value(const Prop& prop) {
  const auto all_are = [&](std::string_view type) {
    return std::ranges::all_of(prop.recorded, [&](const auto& record) { return record.second.type == type; });
  };
  const std::string attribute = attribute_behind(prop);
  if (is_one_of(attribute, {"value", "checked", "style"}) || (!attribute.empty() && is_switch(prop.name))) {
    const std::string element = receiver(prop.member, {});
    return (context_.is_typed ? "(" + element + " as HTMLInputElement)" : element) + "." + prop.name;
  }
  if (attribute == "class") return receiver(prop.member, {}) + ".className";
  if (!attribute.empty() && (all_are("string") || all_are("undefined"))) {
    return fmt::format("{}.getAttribute({})", receiver(prop.member, {Shape::element, Purpose::text}),
                       context_.quoted(attribute));
  }
  const auto is_the_text = [&](const auto& record) {
    const Places places = elements_of(record.first->receiver);
    return places.size() == 1 &&
           context_.original.survey.scenes[record.first->scene].elements[places[0]].content == record.second.text;
  };
  if (all_are("string") && std::ranges::all_of(prop.recorded, is_the_text))
    return receiver(prop.member, {Shape::element, Purpose::text}) + ".textContent";
  return props_of_child(prop.member) +
         (js::is_identifier(prop.name) ? "." + prop.name : "[" + context_.quoted(prop.name) + "]");
}

}  // namespace regreen::enzyme

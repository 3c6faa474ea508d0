#include <algorithm>

#include "base/regex.h"
#include "recipes/enzyme/rules/rule.h"
#include "recipes/enzyme/rules/statements.h"

namespace regreen::enzyme {
namespace {

using js::is_one_of;

// The name of fireEvent's method, or an empty string for a component's custom event.
std::string dom_event_name(const std::string& name) {
  static const Strings known = split(
      "animationEnd blur change click compositionEnd compositionStart contextMenu copy cut doubleClick drag dragEnd "
      "dragEnter dragLeave dragOver dragStart drop error focus input invalid keyDown keyPress keyUp load mouseDown "
      "mouseEnter mouseLeave mouseMove mouseOut mouseOver mouseUp paste pointerDown pointerMove pointerUp reset scroll "
      "select submit touchCancel touchEnd touchMove touchStart transitionEnd wheel",
      ' ');
  const auto found = std::ranges::find(known, lowercase(name), lowercase);
  return found != known.end() ? *found : lowercase(name) == "dblclick" ? "doubleClick" : "";
}

bool is_empty_function(const Node& value) {
  return js::is_function(value) && value.field("body").kind() == "statement_block" &&
         value.field("body").named_children().empty();
}

// The members of an invented event.
struct EventParts {
  Strings init;   // properties
  Strings spies;  // methods that the test replaces, such as preventDefault
};

tl::expected<EventParts, Reason> parts_of_event(Rewriter& rewriter, const std::string& type, const Node& given,
                                                const Value& value) {
  EventParts parts;
  const auto is_function = [](const auto& entry) { return entry.second.type == "function"; };
  Strings& for_spread = std::ranges::any_of(value.members, is_function) ? parts.spies : parts.init;
  if (given && given.kind() != "object") {
    const std::string whole = TRY(rewriter.print(given));
    if (&for_spread == &parts.init) parts.init.push_back("..." + whole);
    for (const auto& [key, member] : &for_spread == &parts.spies ? value.members : decltype(value.members)())
      (member.type == "function" ? parts.spies : parts.init).push_back(fmt::format("{0}: {1}.{0}", key, whole));
  }
  for (const auto& part : given.kind() == "object" ? given.named_children() : Nodes()) {
    const std::string key = js::key_of(part);
    if (key == "which") {
      // React derives `which` from keyCode or charCode.
      if (!contains(given.text(), "keyCode:"))
        parts.init.push_back((type == "keyPress" ? "charCode: " : "keyCode: ") +
                             TRY(rewriter.print(js::value_of(part))));
    } else if (part.kind() == "spread_element") {
      for_spread.push_back(TRY(rewriter.print(part)));
    } else if (is_one_of(key, {"preventDefault", "stopPropagation", "persist"}) || part.kind() == "method_definition") {
      if (!is_empty_function(part.kind() == "method_definition" ? part : js::value_of(part)))
        parts.spies.push_back(TRY(rewriter.print(part)));
    } else {
      parts.init.push_back(key == "currentTarget" ? "target: " + TRY(rewriter.print(js::value_of(part)))
                                                  : TRY(rewriter.print(part)));
    }
  }
  return parts;
}

std::string object_code(const Strings& parts) {
  return parts.size() == 1 && parts[0].starts_with("...") ? parts[0].substr(3) : "{ " + join(parts, ", ") + " }";
}

// `simulate` calls a React handler with any argument, while `fireEvent` dispatches a real event.
Rewrite fire_event(Rewriter& rewriter, const Access& access, const std::string& name, const Node& given,
                   const Value& value) {
  std::string type = dom_event_name(name);
  if (type.empty()) return cannot(Cause::event, "the DOM has no event {}", name);
  auto [init, spies] = TRY(parts_of_event(rewriter, type, js::unwrapped(given), value));
  const QueryMatches matches = matches_of(rewriter, access.uses, &WrapperAccess::receiver);
  // An invented target often repeats the element's name, and setting that would hide a wrong name.
  if (const auto own = matches[0].found.size() == 1 ? matches[0].first().attribute("name") : std::nullopt) {
    const std::string name_member = fmt::format(R"(name: ['"]{}['"])", Regex::escape(*own));
    const Regex repeated(fmt::format(R"({0},\s*|,\s*{0})", name_member));
    for (auto& part : init) {
      if (part.starts_with("target:")) repeated.replace_first(part, "");
    }
  }
  const std::string kind = matches[0].found.size() == 1 ? matches[0].first().attribute("type").value_or("") : "";
  if (type == "change" && is_one_of(kind, {"checkbox", "radio"})) {
    type = "click";
    init.clear();
  }
  if (type == "change" && init.empty() && kind != "file")
    return cannot(Cause::event, "it simulates a change without a new value, which the DOM does not fire");

  const RewriteContext& context = rewriter.context;
  const std::string rest = init.empty() ? "" : ", " + object_code(init);
  std::string element = TRY(receiver(rewriter, access));
  if (spies.empty()) return fmt::format("{}.{}({}{})", context.library("fireEvent"), type, element, rest);
  if (!js::is_identifier(element)) {
    const std::string variable = rewriter.fresh_name("target", access.node);
    TRY(rewriter.hoist(js::member_on(access.object), [&] { return fmt::format("const {} = {}", variable, element); }));
    element = variable;
  }
  return fmt::format("{}({}, Object.assign({}.{}({}{}), {}))", context.library("fireEvent"), element,
                     context.library("createEvent"), type, element, rest, object_code(spies));
}

// Under `mount`, simulate() is React's own Simulate, which reaches the handlers whatever the event holds.
Rewrite simulate_code(Rewriter& rewriter, const Access& access, const std::string& name, const Node& given) {
  const std::string type = dom_event_name(name);
  if (type.empty() || access.uses.front()->is_shallow) return other_form();
  rewriter.needs.imports.insert({"Simulate", "react-dom/test-utils", "Simulate"});
  const std::string data = given ? ", " + as_element(rewriter, TRY(rewriter.print(given)), "any") : "";
  return act_code(rewriter, access.node, fmt::format("Simulate.{}({}{})", type, TRY(receiver(rewriter, access)), data));
}

std::optional<std::string> simulated_event(const Access& access) {
  const std::string& name = access.uses.front()->arguments.at(0).text;
  return access.always([&](const WrapperAccess& use) { return use.arguments.at(0).text == name; }) ? std::optional(name)
                                                                                                   : std::nullopt;
}

// Under `shallow`, simulate() calls the prop and nothing else. The last strategy does the same.
bool must_call_prop(const Rewriter& rewriter, const Access& access) {
  const WrapperAccess& use = *access.uses.front();
  const bool is_stubbed = rewriter.task.renderings.stubbed.contains(use.root_site);
  return access.is_on(&TreeNode::is_stub) || (is_stubbed && !rewriter.is_idiomatic());
}

}  // namespace

Rewrite user_event(Rewriter& rewriter, const Access& access) {
  const RewriteContext& context = rewriter.context;
  const int version = context.original.packages.user_event.major;
  if (version == 0 || !rewriter.is_idiomatic() || access[1] || rewriter.task.simulates_events ||
      simulated_event(access) != "click" || must_call_prop(rewriter, access))
    return other_form();
  // From version 14 each event must be awaited, and waits for a timer.
  const Node function = js::function_around(access.node);
  const Case* test = rewriter.file.case_around(access.node.span());
  const bool can_wait = test != nullptr && function == test->body().parent() && js::parameters_of(function).empty() &&
                        access.node.parent().kind() == "expression_statement" &&
                        !contains(rewriter.file.text(), "useFakeTimers");
  if (version >= 14 && !can_wait) return other_form();
  rewriter.needs.imports.insert({"userEvent", "@testing-library/user-event", "default"});
  return fmt::format("{}userEvent.click({})", version >= 14 ? "await " : "", TRY(receiver(rewriter, access)));
}

Rewrite dom_event(Rewriter& rewriter, const Access& access) {
  const auto name = simulated_event(access);
  if (!name) return cannot(Cause::event, "the event that it simulates differs from call to call");
  const WrapperAccess& use = *access.uses.front();
  const Value value = use.arguments.size() > 1 ? use.arguments[1] : Value();
  if (must_call_prop(rewriter, access) || (rewriter.task.simulates_events && !use.is_shallow)) return other_form();
  if (use.is_shallow && !access.is_on(&TreeNode::is_host) && access[1])
    return cannot(Cause::event, "it gives arguments to the handler of a child");
  return fire_event(rewriter, access, *name, access[1], value);
}

Rewrite simulated_by_react(Rewriter& rewriter, const Access& access) {
  return simulate_code(rewriter, access, simulated_event(access).value_or(""), access[1]);
}

Rewrite call_handler_of_child(Rewriter& rewriter, const Access& access) {
  const auto name = simulated_event(access);
  if ((!name && access[0].kind() != "identifier") || !access.uses.front()->is_shallow) return other_form();
  const std::string known = dom_event_name(name.value_or(""));
  const std::string handler = name ? ".on" + capitalised(known.empty() ? *name : known)
                                   : fmt::format("[`on${{{0}[0].toUpperCase()}}${{{0}.slice(1)}}`]", access[0].text());
  const std::string call =
      fmt::format("{}{}({})", TRY(props_of(rewriter, access)), handler,
                  TRY(rewriter.print_list({access.arguments.begin() + 1, access.arguments.end()})));
  return act_code(rewriter, access.node, call);
}

Rewrite event_for_handler(Rewriter& rewriter, const Access& prop, const Call& call) {
  static const Regex handler("on[A-Z].*");
  if (!is_one_of(prop.name, {"prop", "invoke"}) || !handler.matches(prop.key) || !check_rendered(prop) ||
      !prop.is_on(&TreeNode::is_host) || must_call_prop(rewriter, prop))
    return other_form();
  if (rewriter.task.simulates_events) return simulate_code(rewriter, prop, prop.key.substr(2), call[0]);
  return fire_event(rewriter, prop, prop.key.substr(2), call[0], {});
}

}  // namespace regreen::enzyme

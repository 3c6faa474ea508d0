// The last resort for what the DOM does not show: a component's instance, and the props that a child was given.

#include <algorithm>

#include "recipes/enzyme/rules/rewriter.h"

namespace regreen::enzyme {

std::string Rewriter::instance(const Node& member) {
  const Uses uses = uses_at(member);
  const Node object = member.field("object");
  const bool is_root = flow_.held_by(object) == Holds::root;
  if (!uses.empty() && !is_root &&
      std::ranges::all_of(uses, [](const Use* use) { return !use->receiver.empty() && use->receiver[0].is_host(); })) {
    return receiver(member, {});
  }
  const auto is_class = [&](const Use* use) {
    return is_root && use->is_shallow ? use->root_is_class
                                      : use->receiver.size() == 1 && use->receiver[0].kind == "class";
  };
  if (!std::ranges::all_of(uses, is_class)) return stuck("it reads the instance of something that is not a class");

  // Enzyme looks through a provider at the top, and a ref would not.
  const bool is_given = is_root && std::ranges::all_of(uses, &Use::root_is_class);
  const Origin origin = is_given ? origin_of(object) : Origin();
  const Node rendering = origin.rendering.node;
  const auto is_ref = [](const Node& attribute) { return attribute.text().starts_with("ref="); };
  if (js::is_jsx(origin.element) && rendering.holds(origin.element) && js::function_around(rendering).holds(member) &&
      std::ranges::none_of(js::opening_of(origin.element).named_children(), is_ref)) {
    overlay(object);
    const auto [ref, is_new] = refs_.try_emplace(rendering.span().begin);
    if (is_new) ref->second = fresh_name("ref", member);
    return ref->second + ".current";
  }

  if (const Node root = root_of(object); root && member.holds(root)) overlay(root);
  const std::string name = is_given       ? std::string(js::opening_of(origin.element).field("name").text())
                           : uses.empty() ? ""
                                          : component_name(object, uses.front()->receiver.front());
  if (name.empty() || script_.case_around(member.span()) == nullptr)
    return stuck("it reads the instance of a component that it cannot name");
  return watched_class("latestInstanceOf", name);
}

// A call of a helper that reads which instances of a class have rendered in this test.
std::string Rewriter::watched_class(const std::string& helper, const std::string& name) {
  prelude_.insert(fmt::format("jest.spyOn({}.prototype, {}).mockClear()", name, context_.quoted("render")));
  needs_.helpers.insert(helper);
  return fmt::format("{}({})", helper, name);
}

Rewriter::Text Rewriter::instances_of(const Node& wrapper, const QueryMatches& seen) {
  const auto is_of_classes = [](const QueryMatch& sighting) {
    return !sighting.use->receiver.empty() &&
           std::ranges::all_of(sighting.use->receiver, [](const TreeNode& node) { return node.kind == "class"; });
  };
  if (seen.empty() || !std::ranges::all_of(seen, is_of_classes) || script_.case_around(wrapper.span()) == nullptr)
    return {};
  if (const Node root = root_of(wrapper); root && wrapper.holds(root)) overlay(root);
  const std::string name = component_name(wrapper, seen.front().use->receiver.front());
  return name.empty() ? Text() : watched_class("instancesOf", name);
}

std::string Rewriter::props_of_child(const Node& member) {
  const Uses uses = uses_at(member);
  if (uses.empty() || uses.front()->receiver.empty()) return stuck("it reads props in code that never ran");
  const Use& use = *uses.front();
  const TreeNode& node = use.receiver.front();
  if (node.is_host()) return stuck(fmt::format("it reads a prop of <{}> that the DOM does not show", node.name));
  if (use.is_root && !use.is_shallow)
    return use.root_is_class ? instance(member) + ".props"
                             : stuck("it reads the props of the component that it mounts");
  if (const Node root = root_of(member.field("object")); root && member.holds(root)) overlay(root);

  const std::string name = component_name(member.field("object"), node);
  if (name.empty() || script_.case_around(member.span()) == nullptr)
    return stuck(fmt::format("it reads props of {}, which it cannot name", node.name));
  if (node.kind == "class") return watched_class("latestInstanceOf", name) + ".props";
  needs_.helpers.insert("latestPropsOf");
  return fmt::format("latestPropsOf({})", mocked(name));
}

std::string Rewriter::mocked(const std::string& name) {
  const auto import = context_.import_of(name);
  if (!import || import->exported == "*") return stuck(fmt::format("it looks into {}, which cannot be mocked", name));
  needs_.mocks.insert(*import);
  prelude_.insert(fmt::format("{}.mockClear()", context_.is_typed ? "(" + name + " as unknown as jest.Mock)" : name));
  return name;
}

// That a component was rendered, where no element shows it.
Rewriter::Text Rewriter::was_rendered(const Node& wrapper, const QueryMatches& seen) {
  if (const Text instances = instances_of(wrapper, seen)) return fmt::format("expect({}).toHaveLength(1)", *instances);
  if (seen.size() != 1 || seen[0].use->receiver.size() != 1 || seen[0].use->receiver[0].is_host() ||
      script_.case_around(wrapper.span()) == nullptr)
    return {};
  if (const Node root = root_of(wrapper); root && wrapper.holds(root)) overlay(root);
  const std::string name = component_name(wrapper, seen[0].use->receiver[0]);
  return name.empty() ? Text() : fmt::format("expect({}).toHaveBeenCalled()", mocked(name));
}

// What the test calls a component, with an import where it had only its display name.
std::string Rewriter::component_name(const Node& wrapper, const TreeNode& node) {
  Node expression = wrapper;
  for (int steps = 0; steps < 10 && flow_.held_by(expression) == Holds::nodes; ++steps) {
    const Call call = js::call_at(expression);
    if (call.name == "find" && script_.binding_of(call[0]) != nullptr &&
        !js::string_value(script_.binding_of(call[0])->initial()))
      return std::string(call[0].text());
    if (call && !js::is_one_of(call.name, {"update", "first", "last", "at"})) break;
    const Binding* binding = script_.binding_of(expression);
    expression = binding != nullptr ? binding->initial() : call.object;
  }
  if (script_.bindings().visible(node.name, wrapper) != nullptr) return node.name;
  const auto import = js::is_identifier(node.name) ? context_.import_of(node.name) : std::nullopt;
  if (import) needs_.imports.insert(*import);
  return import ? node.name : "";
}

}  // namespace regreen::enzyme

// From an expression that gives Enzyme's nodes to one that gives their elements.

#include <algorithm>

#include "base/printable.h"
#include "base/regex.h"
#include "recipes/enzyme/mutant_selection.h"
#include "recipes/enzyme/rules/rewriter.h"

namespace regreen::enzyme {
namespace {

using js::is_one_of;

bool all_have(const QueryMatches& seen, std::size_t count) {
  return std::ranges::all_of(seen, [&](const QueryMatch& sighting) { return sighting.found.size() == count; });
}

bool any_empty(const QueryMatches& seen) {
  return std::ranges::any_of(seen, [](const QueryMatch& sighting) { return sighting.found.empty(); });
}

// Fails where an execution looked below several elements, or none.
bool look_below_receivers(QueryMatches& seen) {
  return std::ranges::all_of(seen, [](QueryMatch& sighting) {
    const Places scope = elements_of(sighting.use->receiver);
    sighting.scope = scope.empty() ? -1 : scope.front();
    return scope.size() == 1;
  });
}

QueryMatches below_containers(QueryMatches seen) {
  for (auto& sighting : seen) sighting.scope = sighting.use->container;
  return seen;
}

Places children_of(const DomSnapshot& scene, int parent) {
  Places children;
  for (int place = parent + 1; place < std::ssize(scene.elements); ++place) {
    if (scene.elements[place].parent == parent) children.push_back(place);
  }
  return children;
}

// Enzyme's selectors name components as CSS names tags.
bool names_component(const std::string& selector) { return Regex(R"((^|[\s>+~,])([A-Z]|\w+\())").search(selector); }

// Whether a test that finds this selector means to check the class or the tag itself, which no role would show.
bool is_the_point(const std::string& selector, const Case* test, const QueryMatches& seen) {
  if (test == nullptr || selector.empty()) return false;
  if (contains(selector, ".")) return is_about_classes(*test) && seen.size() == 1 && seen[0].found.size() <= 1;
  const auto has_own_role = [](const QueryMatch& sighting) {
    return !sighting.found.empty() && sighting.first().attribute("role");
  };
  return contains(lowercase(test->own_title()), "tag") && std::ranges::any_of(seen, has_own_role);
}

// Without a library's help, the steps from an element down to one below it.
std::string path_between(const DomSnapshot& scene, int top, int element) {
  if (element == top) return "";
  const int parent = scene.elements.at(element).parent;
  const Places siblings = children_of(scene, parent);
  const auto index = std::ranges::find(siblings, element) - siblings.begin();
  return path_between(scene, top, parent) + (index == 0 ? ".firstElementChild" : fmt::format(".children[{}]", index));
}

}  // namespace

QueryMatches Rewriter::sightings(const Uses& uses, std::vector<TreeNode> Use::* nodes) const {
  QueryMatches seen;
  for (const Use* use : uses)
    seen.push_back({&context_.original.survey.scenes.at(use->scene), elements_of(use->*nodes), -1, use});
  return seen;
}

std::string Rewriter::receiver(const Node& member, Wanted wanted) {
  return dom(member.field("object"), wanted, sightings(uses_at(member), &Use::receiver));
}

std::string Rewriter::dom(const Node& expression, Wanted wanted, QueryMatches seen) {
  const Node node = js::bare(expression);
  if (wanted.shape == Shape::element && !all_have(seen, 1))
    return stuck(fmt::format("{} is not one element of the DOM", excerpt(node.text(), 60)));
  if (flow_.held_by(node) == Holds::root) return top_element(node, wanted, seen);
  const Call call = js::call_at(node);
  if (const Binding* binding = call ? flow_.helper_of(call) : script_.binding_of(node))
    return from_name(node, *binding, wanted, seen);
  if (!call) return stuck("it keeps a wrapper inside another value");
  if (gives_same_nodes(call.name)) return dom(call.object, wanted, seen);

  // What was found must be held against the scene in which it was looked for.
  const QueryMatches own = sightings(uses_at(call.callee), &Use::selected);
  const bool same = std::ranges::equal(own, seen, {}, &QueryMatch::found, &QueryMatch::found);
  for (std::size_t i = 0; own.size() == seen.size() && i < own.size(); ++i) seen[i].use = own[i].use;
  if (same || own.size() != seen.size()) seen = own;
  if (is_one_of(call.name, {"at", "eq", "first", "last"})) return positioned(call, wanted, seen);
  if (is_one_of(call.name, {"childAt", "children", "parent", "closest"})) return related(call, wanted, seen);
  if (is_one_of(call.name, {"find", "filter", "findWhere", "filterWhere", "not"})) return found(call, wanted, seen);
  return stuck(fmt::format("no rule covers {}()", call.name));
}

std::string Rewriter::from_name(const Node& expression, const Binding& binding, Wanted wanted,
                                const QueryMatches& seen) {
  std::string text = js::call_at(expression) ? below(expression) : std::string(expression.text());
  const bool is_list = flow_.shape_for(binding) == Shape::list;
  if (is_list == (wanted.shape == Shape::list)) return text;
  if (is_list) return text + (wanted.shape == Shape::optional && any_empty(seen) ? "[0] || null" : "[0]");
  return all_have(seen, 1) ? "[" + text + "]" : stuck("it counts nodes that a helper was given");
}

std::string Rewriter::top_element(const Node& root, Wanted wanted, const QueryMatches& seen) {
  const std::string container = overlay(root) + ".container";
  if (Text text = as_a_user(wanted, seen)) return *text;
  const auto is_at_top = [](const QueryMatch& sighting) {
    return sighting.use->container >= 0 && sighting.found == children_of(*sighting.scene, sighting.use->container);
  };
  if (std::ranges::all_of(seen, is_at_top))
    return container + (wanted.shape == Shape::list ? ".children"
                        : context_.is_typed         ? ".firstElementChild"
                                                    : ".firstChild");
  const auto query = query_by_selector(seen, "", {});
  return query ? query->spelled("document", wanted.shape, true, context_.quote)
               : stuck("nothing tells its root from other elements");
}

Rewriter::Text Rewriter::as_a_user(Wanted wanted, QueryMatches seen, const Node& scope) {
  if (task_.strategy == QueryStrategy::literal) return {};
  // To find a node by its text and then assert that text says nothing, and a count by name misses an extra node.
  const auto may_use = [&](const std::string& text) {
    return task_.strategy == QueryStrategy::idiomatic && wanted.purpose == Purpose::any && context_.is_steady(text);
  };
  const bool may_be_empty = wanted.shape != Shape::element && any_empty(seen);
  if (const auto query = query_as_a_user(seen, may_use))
    return query->spelled(context_.library("screen"), wanted.shape, may_be_empty, context_.quote);
  if (!scope) return {};

  const bool is_root = flow_.held_by(scope.field("object")) == Holds::root;
  if (is_root) seen = below_containers(seen);
  const auto query = is_root || look_below_receivers(seen) ? query_as_a_user(seen, may_use) : std::nullopt;
  if (!query) return {};
  const std::string element = is_root ? overlay(scope.field("object")) + ".container" : receiver(scope, {});
  return query->spelled(fmt::format("{}({})", context_.library("within"), element), wanted.shape, may_be_empty,
                        context_.quote);
}

// An absence leaves nothing to learn from, but the same selector may have found something in another test.
QueryMatches Rewriter::exemplars_for(const Use& use) const {
  Uses others;
  for (const auto& other : context_.original.survey.uses) {
    const bool is_alike = other.member == "find" && !other.given.empty() && !use.given.empty() &&
                          other.given[0].text == use.given[0].text && !other.given[0].text.empty();
    if (is_alike && !elements_of(other.selected).empty()) others.push_back(&other);
  }
  return sightings(others, &Use::selected);
}

Node Rewriter::root_of(Node expression) const {
  for (std::set<std::size_t> visited;
       flow_.held_by(expression) == Holds::nodes && visited.insert(expression.span().end).second;) {
    const Binding* binding = script_.binding_of(expression);
    const Nodes sources =
        binding != nullptr ? flow_.sources_of(*binding, expression) : Nodes{js::call_at(expression).object};
    expression = sources.size() == 1 ? sources.front() : Node();
  }
  return flow_.held_by(expression) == Holds::root ? expression : Node();
}

std::string Rewriter::found(const Call& call, Wanted wanted, QueryMatches seen) {
  const Node root = root_of(call.object);
  // Whichever query is chosen, the rendering must still take place.
  if (root && call.node.holds(root)) overlay(root);
  const bool is_absent = !seen.empty() && all_have(seen, 0);
  const auto renders_nothing = [](const QueryMatch& sighting) {
    return sighting.found.empty() && !sighting.use->selected.empty();
  };
  if (std::ranges::any_of(seen, renders_nothing))
    return stuck(fmt::format("{} renders no element", excerpt(call[0].text(), 60)));
  if (call[0].kind() == "object" || call.name.ends_with("Where"))
    wanted.purpose = wanted.purpose == Purpose::count ? Purpose::any : wanted.purpose;

  QueryMatches taught = seen;
  if (is_absent) append(taught, exemplars_for(*seen.front().use));
  const std::string written = js::string_value(call[0]).value_or("");
  const bool is_asserted = wanted.shape == Shape::optional || wanted.purpose == Purpose::count;
  if (!is_asserted || !is_the_point(written, script_.case_around(call.node.span()), seen)) {
    if (Text text = as_a_user(wanted, taught, call.name == "find" ? call.callee : Node())) return *text;
  }

  const bool is_built = !seen.empty() && written.empty() && seen.front().use->is_css;
  const std::string selector = is_built ? seen.front().use->given.front().text : written;
  const std::string given = call.name == "find" && !names_component(selector) ? selector : "";
  Strings attributes;
  for (const auto& member : call[0].kind() == "object" ? call[0].named_children() : Nodes())
    attributes.push_back(js::key_of(member));
  if (std::string name; Regex(R"(\[([\w-]+))").search(selector, &name)) attributes.push_back(lowercase(name));
  const auto spell = [&](const Query& query, const std::string& owner) {
    const std::string text = query.spelled(owner, wanted.shape, true, context_.quote);
    return is_built && query.text == given ? replace_all(text, context_.quoted(given), print(call[0])) : text;
  };

  const bool from_root = flow_.held_by(call.object) == Holds::root;
  if (is_absent && !given.empty()) taught = seen;
  QueryMatches scoped = taught;
  if (!from_root && call.name == "find" && look_below_receivers(scoped)) {
    if (const auto query = query_by_selector(scoped, given, attributes))
      return spell(*query, receiver(call.callee, {}));
  }
  // What is absent would be in a portal as likely as not, so only the whole document will do.
  const bool has_name =
      root && (call.node.holds(root) || script_.bindings().visible(js::bare(root).text(), call.node) != nullptr ||
               views_.contains(std::to_string(js::bare(root).span().end)));
  const auto in_container = has_name ? query_by_selector(below_containers(taught), given, attributes) : std::nullopt;
  const auto in_document = query_by_selector(taught, given, attributes);
  if (in_document && (is_absent || !in_container)) return spell(*in_document, "document");
  if (in_container) return spell(*in_container, overlay(root) + ".container");

  const auto is_receiver = [](const QueryMatch& sighting) {
    return sighting.found == elements_of(sighting.use->receiver);
  };
  if (!seen.empty() && wanted.purpose != Purpose::count && std::ranges::all_of(seen, is_receiver))
    return receiver(call.callee, wanted);
  if (has_name && wanted.shape == Shape::element && seen.size() == 1 && seen[0].use->container >= 0 &&
      lies_below(*seen[0].scene, seen[0].found[0], seen[0].use->container)) {
    return overlay(root) + ".container" + path_between(*seen[0].scene, seen[0].use->container, seen[0].found[0]);
  }
  return stuck(fmt::format("no query finds what {} finds", excerpt(call[0].text(), 60)));
}

std::string Rewriter::positioned(const Call& call, Wanted wanted, const QueryMatches& seen) {
  if (wanted.shape == Shape::list) return stuck("it counts a single node");
  const QueryMatches all = sightings(uses_at(call.callee), &Use::receiver);
  if (!all.empty() && all_have(all, 1) && all_have(seen, 1)) return dom(call.object, wanted, all);
  if (const Node root = root_of(call.object); root && call.node.holds(root)) overlay(root);
  const bool has_own_query = query_as_a_user(all, [](const std::string& /*any*/) { return false; }).has_value();
  if (task_.strategy == QueryStrategy::idiomatic && !has_own_query) {
    if (Text text = as_a_user(wanted, seen)) return *text;
  }

  const std::string list = dom(call.object, {Shape::list, Purpose::count}, all);
  if (call.name == "last")
    return fmt::format("{}.pop()", list.starts_with(context_.library("screen")) ? list : "Array.from(" + list + ")");
  // A component and its element are two nodes to Enzyme, and one to the DOM.
  std::set<std::ptrdiff_t> indices;
  bool shifts = false;
  for (std::size_t i = 0; i < seen.size() && all_have(seen, 1); ++i) {
    indices.insert(std::ranges::find(all[i].found, seen[i].found.front()) - all[i].found.begin());
    shifts |= all[i].found.size() != all[i].use->receiver.size();
  }
  if (shifts && indices.size() != 1) return stuck("its positions count components, which the DOM does not have");
  return fmt::format("{}[{}]", list, shifts ? std::to_string(*indices.begin()) : call[0] ? print(call[0]) : "0");
}

std::string Rewriter::related(const Call& call, Wanted wanted, const QueryMatches& seen) {
  if (const Node root = root_of(call.object); root && call.node.holds(root)) overlay(root);
  const auto always = [&](const auto& holds) {
    return std::ranges::all_of(seen, [&](const QueryMatch& one) {
      const Places from = elements_of(one.use->receiver);
      return from.size() == 1 && holds(one, from.front());
    });
  };
  const auto is_same = [](const QueryMatch& sighting) { return sighting.found == elements_of(sighting.use->receiver); };
  if (!seen.empty() && std::ranges::all_of(seen, is_same)) return receiver(call.callee, wanted);
  const bool counts = wanted.shape == Shape::list;
  if (Text text = task_.strategy == QueryStrategy::idiomatic && !counts ? as_a_user(wanted, seen) : Text())
    return *text;

  if (call.name == "children" && !call[0] &&
      always([](const QueryMatch& one, int from) { return one.found == children_of(*one.scene, from); })) {
    return receiver(call.callee, {}) + (counts ? ".children" : ".firstElementChild");
  }
  if (!counts && all_have(seen, 1)) {
    if (call.name == "closest" && js::string_value(call[0]) && !names_component(*js::string_value(call[0])))
      return receiver(call.callee, {}) + ".closest" + arguments_of(call);
    if (call.name == "parent" &&
        always([](const QueryMatch& one, int from) { return one.scene->elements[from].parent == one.found[0]; })) {
      return receiver(call.callee, {}) + ".parentElement";
    }
    const auto is_nth = [](const QueryMatch& one, int from) {
      const Places children = children_of(*one.scene, from);
      return std::to_string(std::ranges::find(children, one.found[0]) - children.begin()) == one.use->given.at(0).text;
    };
    if (call.name == "childAt" && always(is_nth))
      return fmt::format("{}.children[{}]", receiver(call.callee, {}), print(call[0]));
  }
  return found(call, wanted, seen);
}

}  // namespace regreen::enzyme

#include <algorithm>

#include "base/printable.h"
#include "base/regex.h"
#include "recipes/enzyme/rules/rule.h"

namespace regreen::enzyme {
namespace {

using js::is_one_of;

// The DOM property accesses that lead from `top` down to `element`.
std::string path_between(const DomSnapshot& snapshot, int top, int element) {
  if (element == top) return "";
  const int parent = snapshot.elements.at(element).parent;
  const ElementIndexes siblings = children_of(snapshot, parent);
  return fmt::format("{}.children[{}]", path_between(snapshot, top, parent),
                     std::ranges::find(siblings, element) - siblings.begin());
}

// The path that led from the scope to the element in every execution.
std::optional<std::string> common_path(const QueryMatches& matches) {
  std::set<std::string> paths;
  for (const auto& [snapshot, found, scope, use] : matches) {
    if (found.size() != 1 || scope < 0 || (found[0] != scope && !is_descendant(*snapshot, found[0], scope))) return {};
    paths.insert(path_between(*snapshot, scope, found[0]));
  }
  return paths.size() == 1 ? std::optional(*paths.begin()) : std::nullopt;
}

std::string in_shape(const Rewriter& rewriter, const std::string& element, Shape shape) {
  if (shape == Shape::list) return fmt::format("[{}].filter(Boolean)", element);
  return shape == Shape::element ? as_element(rewriter, element) : element;
}

Rewrite top_elements(Rewriter& rewriter, const Access& access, QueryMatches matches, Wanted wanted) {
  const std::string container = TRY(view_of(rewriter, access.object)) + ".container";
  if (Rewrite query = accessible_query(rewriter, access, matches, wanted)) return query;
  const auto is_at_top = [](const QueryMatch& match) {
    return match.use->container >= 0 && match.found == children_of(*match.snapshot, match.use->container);
  };
  if (std::ranges::all_of(matches, is_at_top)) {
    if (wanted.shape == Shape::list) return container + ".children";
    return in_shape(rewriter, container + (rewriter.context.is_typed ? ".firstElementChild" : ".firstChild"),
                    wanted.shape);
  }
  for (auto& match : matches) match.scope = match.use->container;
  if (const auto path = common_path(matches)) return in_shape(rewriter, container + *path, wanted.shape);
  const auto selector =
      find_selector(matches_of(rewriter, access.uses, &WrapperAccess::receiver), access.uses.front()->root_name);
  if (!selector) return cannot(Cause::no_query, "no query selects only its root element");
  return in_shape(rewriter, fmt::format("document.querySelector({})", rewriter.context.quoted(*selector)),
                  wanted.shape);
}

// A selection that other code has made, in the shape that this use needs.
Rewrite kept_elements(Rewriter& rewriter, const Access& access, const QueryMatches& matches, Shape wanted) {
  if (!access.always([](const WrapperAccess& use) { return use.made_at != 0; }))
    return cannot(Cause::foreign_code, "its wrapper comes from code in another file");
  if (std::ranges::any_of(access.uses, &WrapperAccess::is_root))
    return cannot(Cause::no_rule, "{} is a whole rendering at times, and a selection at others",
                  excerpt(access.object.text(), 60));
  const SelectionGroup group = rewriter.context.uses.group_made_at(access.uses.front()->made_at);
  rewriter.needs.groups_read.insert(group.id);
  std::string text = TRY(rewriter.print(access.object));
  const Shape given = group.wanted.shape;
  if (given != Shape::list)
    return given == wanted || wanted == Shape::optional ? text : in_shape(rewriter, text, wanted);
  if (wanted == Shape::list) return text;
  return wanted == Shape::optional && any_empty(matches) ? "(" + text + "[0] || null)" : text + "[0]";
}

// Enzyme counts a text as a child, so a stray text must change a count or a position. In TypeScript a child node lacks
// the members of an element, and serves only for a count.
std::string children_member(const Rewriter& rewriter, const Access& access) {
  const bool is_counted =
      js::property_of(js::member_on(access.node)) == "length" || js::call_taking(access.node).is("", "expect");
  const bool has_only_elements = access.always([](const WrapperAccess& use) {
    return std::ranges::none_of(use.selected, [](const TreeNode& node) { return node.kind == "text"; });
  });
  return has_only_elements && (is_counted || !rewriter.context.is_typed) ? ".childNodes" : ".children";
}

bool always_from_receiver(const QueryMatches& matches, const std::function<bool(const QueryMatch&, int)>& holds) {
  return std::ranges::all_of(matches, [&](const QueryMatch& match) {
    const ElementIndexes from = elements_of(match.use->receiver);
    return from.size() == 1 && holds(match, from.front());
  });
}

}  // namespace

QueryMatches matches_of(const Rewriter& rewriter, const Uses& uses, std::vector<TreeNode> WrapperAccess::* nodes) {
  QueryMatches matches;
  for (const WrapperAccess* use : uses)
    matches.push_back({&rewriter.context.uses.dom_of(*use), elements_of(use->*nodes), -1, use});
  return matches;
}

std::string as_array(const std::string& list) {
  static const Regex collection(R"((?s).*(\.children|\.childNodes|\.querySelectorAll(<\w+>)?\(.*\)))");
  return collection.matches(list) && !list.starts_with("Array.from(") && !list.starts_with('[')
             ? "Array.from(" + list + ")"
             : list;
}

std::string as_element(const Rewriter& rewriter, const std::string& code, std::string_view type) {
  return rewriter.context.is_typed ? fmt::format("({} as {})", code, type) : code;
}

Rewrite receiver(Rewriter& rewriter, const Access& access, Wanted wanted) {
  const QueryMatches matches = matches_of(rewriter, access.uses, &WrapperAccess::receiver);
  if (wanted.shape == Shape::element && !all_have(matches, 1))
    return cannot(Cause::not_in_dom, "{} does not map to exactly one DOM element", excerpt(access.object.text(), 60));
  if (access.is_on_root()) return top_elements(rewriter, access, matches, wanted);
  const auto made = rewriter.access_at(access.object);
  if (!made) return kept_elements(rewriter, access, matches, wanted.shape);
  if (!is_action(made->name)) return selection(rewriter, *made, wanted);
  TRY(rewriter.hoist(made->node, [&] { return action(rewriter, *made); }));
  return receiver(rewriter, *made, wanted);
}

Rewrite kept_selection(Rewriter& rewriter, const Access& access) {
  const SelectionGroup group = rewriter.context.uses.group_made_at(access.uses.front()->site);
  if (access.name == "update") return rewriter.print(access.object);
  const Rewrite query = rewriter.attempt([&] { return selection(rewriter, access, group.wanted); });
  if (query) return group.wanted.shape == Shape::list ? as_array(*query) : *query;
  rewriter.needs.groups_without_query.emplace(group.id, query.error());
  TRY(keep_effects(rewriter, access));
  return "undefined";
}

Rewrite select_same_nodes(Rewriter& rewriter, const Access& access, Wanted wanted) {
  const auto is_same = [](const WrapperAccess& use) { return elements_of(use.selected) == elements_of(use.receiver); };
  if (access.always(is_same)) return receiver(rewriter, access, wanted);
  // A dive leads from a stub to what is within it.
  const auto is_within = [](const QueryMatch& match, int from) {
    return match.found == children_of(*match.snapshot, from);
  };
  if (!always_from_receiver(matches_of(rewriter, access.uses, &WrapperAccess::selected), is_within))
    return other_form();
  const std::string stub = TRY(receiver(rewriter, access));
  return wanted.shape == Shape::list ? stub + ".children"
                                     : in_shape(rewriter, stub + ".firstElementChild", wanted.shape);
}

Rewrite select_by_position(Rewriter& rewriter, const Access& access, Wanted wanted) {
  const QueryMatches all = matches_of(rewriter, access.uses, &WrapperAccess::receiver);
  const QueryMatches matches = matches_of(rewriter, access.uses, &WrapperAccess::selected);
  const bool counts_elements =
      access.always([](const WrapperAccess& use) { return use.receiver.size() == elements_of(use.receiver).size(); });
  // With a single node, the position says only that there is no node before it.
  if (all_have(all, 1) && all_have(matches, 1) && (access.name != "slice" || wanted.shape == Shape::list))
    return receiver(rewriter, access, wanted);

  const Rewrite list = receiver(rewriter, access, {Shape::list, Purpose::count});
  if (access.name == "slice") {
    if (!counts_elements || wanted.shape != Shape::list) return other_form();
    return fmt::format("{}.slice({})", as_array(TRY(list)), TRY(rewriter.print_list(access.arguments)));
  }
  if (!list) {
    // Each element may have a query of its own, although they have no query in common.
    TRY(keep_effects(rewriter, access));
    if (Rewrite query = accessible_query(rewriter, access, matches, wanted)) return query;
    Rewrite path = rewriter.attempt([&] { return select_by_path(rewriter, access, wanted); });
    return path ? path : list;
  }
  // Enzyme counts a component and its element as two nodes, so an index may differ in the DOM.
  std::set<std::ptrdiff_t> indexes;
  for (std::size_t i = 0; i < matches.size() && all_have(matches, 1); ++i)
    indexes.insert(std::ranges::find(all[i].found, matches[i].found.front()) - all[i].found.begin());
  if (!counts_elements && indexes.size() != 1 && access.name != "last")
    return cannot(Cause::not_in_dom, "its positions count components, which the DOM does not have");
  const std::string index = !counts_elements && access.name != "last" ? std::to_string(*indexes.begin())
                            : access[0]                               ? TRY(rewriter.print(access[0]))
                                                                      : "0";
  const std::string element =
      access.name == "last" ? as_array(*list) + ".slice(-1)[0]" : fmt::format("{}[{}]", *list, index);
  if (wanted.shape == Shape::list) return in_shape(rewriter, element, Shape::list);
  return any_empty(matches) ? "(" + element + " || null)" : element;
}

Rewrite select_by_relation(Rewriter& rewriter, const Access& access, Wanted wanted) {
  const QueryMatches matches = matches_of(rewriter, access.uses, &WrapperAccess::selected);
  const auto has_elements = [](const WrapperAccess& use) {
    return use.selected.empty() == elements_of(use.selected).empty();
  };
  if (!access.always(has_elements)) return other_form();
  const auto is_same = [](const QueryMatch& match) { return match.found == elements_of(match.use->receiver); };
  if (std::ranges::all_of(matches, is_same) && !any_empty(matches)) return receiver(rewriter, access, wanted);

  const auto are_children = [](const QueryMatch& match, int from) {
    return match.found == children_of(*match.snapshot, from);
  };
  const auto is_parent = [](const QueryMatch& match, int from) {
    return match.found == ElementIndexes{match.snapshot->elements[from].parent};
  };
  const auto is_nth = [](const QueryMatch& match, int from) {
    const ElementIndexes children = children_of(*match.snapshot, from);
    return match.found.size() == 1 && std::to_string(std::ranges::find(children, match.found[0]) - children.begin()) ==
                                          match.use->arguments.at(0).text;
  };
  std::string step;
  if (access.name == "children" && !access[0] && always_from_receiver(matches, are_children)) {
    if (wanted.shape == Shape::list) return TRY(receiver(rewriter, access)) + children_member(rewriter, access);
    step = ".firstElementChild";
  } else if (access.name == "parent" && always_from_receiver(matches, is_parent)) {
    step = ".parentElement";
  } else if (access.name == "childAt" && always_from_receiver(matches, is_nth)) {
    step = fmt::format("{}[{}]", children_member(rewriter, access), TRY(rewriter.print(access[0])));
  } else if (access.name == "closest" && !access.key.empty() && access.uses.front()->selector == access.key) {
    step = fmt::format(".closest({})", access[0].text());
  } else {
    return other_form();
  }
  return in_shape(rewriter, TRY(receiver(rewriter, access)) + step, wanted.shape);
}

Rewrite select_by_callback(Rewriter& rewriter, const Access& access, Wanted wanted) {
  const std::string list = as_array(TRY(receiver(rewriter, access, {Shape::list, Purpose::count})));
  const std::string callback = TRY(rewriter.print(access[0]));
  if (wanted.shape == Shape::list) return fmt::format("{}.filter({})", list, callback);
  const std::string element = fmt::format("{}.find({})", list, callback);
  return wanted.shape == Shape::optional ? "(" + element + " || null)" : as_element(rewriter, element);
}

Rewrite select_by_path(Rewriter& rewriter, const Access& access, Wanted wanted) {
  QueryMatches matches = matches_of(rewriter, access.uses, &WrapperAccess::selected);
  const auto [start, is_root] = start_of_chain(rewriter, access);
  // A path finds whatever stands there, so it can replace neither a count nor a test for presence.
  if (wanted.shape != Shape::element) return other_form();
  for (auto& match : matches) {
    const ElementIndexes from = elements_of(match.use->receiver);
    match.scope = is_root ? match.use->container : from.size() == 1 ? from.front() : -1;
  }
  const auto path = common_path(matches);
  if (!path) return other_form();
  TRY(keep_effects(rewriter, access));
  return as_element(rewriter,
                    (is_root ? TRY(view_of(rewriter, start)) + ".container" : TRY(receiver(rewriter, access))) + *path);
}

}  // namespace regreen::enzyme

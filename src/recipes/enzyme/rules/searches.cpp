#include <algorithm>

#include "base/printable.h"
#include "recipes/enzyme/mutant_selection.h"
#include "recipes/enzyme/rules/rule.h"

namespace regreen::enzyme {
namespace {

// Where a query may search: the elements that it finds there, and the code for that place.
struct SearchScope {
  QueryMatches matches;
  std::function<Rewrite()> element;  // null for the document
  Strings selectors;                 // those that a query from here replaces
};

// The selectors of a chain of searches, the innermost last.
Strings selectors_in_chain(const Rewriter& rewriter, const Access& access, bool is_whole_chain) {
  const auto inner = is_whole_chain && !access.is_on_root() ? rewriter.access_at(access.object) : std::nullopt;
  Strings selectors = inner ? selectors_in_chain(rewriter, *inner, true) : Strings();
  const WrapperAccess& use = *access.uses.front();
  if (!js::is_one_of(access.name, {"find", "filter", "exists", "closest", "children", "parents"}) ||
      use.arguments.empty())
    return selectors;
  const Value& given = use.arguments.front();
  const std::string& selector = given.type == "string" ? given.text : given.type == "object" ? use.selector : "";
  if (selector.empty()) return selectors;
  if (access.name == "filter" && !selectors.empty() && !js::is_identifier(selector.substr(0, 1)))
    selectors.back() += selector;
  else
    selectors.push_back(selector);
  return selectors;
}

// The scopes for a search, from the widest to the narrowest.
std::vector<SearchScope> scopes_for(Rewriter& rewriter, const Access& access, const QueryMatches& matches) {
  const auto [start, is_root] = start_of_chain(rewriter, access);
  const Strings selectors = selectors_in_chain(rewriter, access, true);
  std::vector<SearchScope> scopes;
  // The selectors behind a kept selection are not known here, so a query must start from that selection.
  if (is_root || !rewriter.is_idiomatic()) scopes.push_back({matches, nullptr, selectors});
  if (is_root) {
    SearchScope& scope = scopes.emplace_back(SearchScope{
        matches, [&rewriter, root = start]() -> Rewrite { return TRY(view_of(rewriter, root)) + ".container"; },
        selectors});
    for (auto& match : scope.matches) match.scope = match.use->container;
  }
  SearchScope within{matches, [&] { return receiver(rewriter, access); }, selectors_in_chain(rewriter, access, false)};
  const bool has_one_receiver = std::ranges::all_of(within.matches, [](QueryMatch& match) {
    const ElementIndexes from = elements_of(match.use->receiver);
    match.scope = from.empty() ? -1 : from.front();
    return from.size() == 1;
  });
  if (!access.is_on_root() && has_one_receiver)
    scopes.insert(is_root && rewriter.is_idiomatic() ? scopes.end() : scopes.begin(), within);
  if (!is_root && rewriter.is_idiomatic()) scopes.push_back({matches, nullptr, selectors});
  return scopes;
}

// A search that found nothing gives no element to build a query from, so other searches for the same thing count too.
QueryMatches with_samples(const Rewriter& rewriter, QueryMatches matches) {
  if (!all_have(matches, 0) || matches.front().use->arguments.empty() || matches.front().use->member.ends_with("Where"))
    return matches;
  const WrapperAccess& use = *matches.front().use;
  Uses others = rewriter.context.uses.alongside(use);
  std::erase_if(others, [&](const WrapperAccess* other) {
    return other->member != "find" || other->arguments.empty() || other->arguments[0].text.empty() ||
           other->arguments[0].text != use.arguments[0].text || elements_of(other->selected).empty();
  });
  append(matches, matches_of(rewriter, others, &WrapperAccess::selected));
  return matches;
}

tl::expected<QueryMatches, Reason> found_by(const Rewriter& rewriter, const Access& access, Wanted wanted) {
  QueryMatches matches = matches_of(rewriter, access.uses, &WrapperAccess::selected);
  const auto renders_nothing = [](const TreeNode& node) { return node.elements.empty(); };
  const std::string what = excerpt(access[0] ? access[0].text() : access.node.text(), 60);
  if (!access.always([&](const WrapperAccess& use) { return std::ranges::none_of(use.selected, renders_nothing); }))
    return cannot(Cause::not_in_dom, "{} renders no element", what);
  if (wanted.shape != Shape::list &&
      std::ranges::any_of(matches, [](const QueryMatch& match) { return match.found.size() > 1; }))
    return cannot(Cause::not_in_dom, "{} does not map to exactly one DOM element", what);
  return matches;
}

// Whether the test has waited just before `access`, for elements that were not there when it rendered.
bool arrives_later(const Rewriter& rewriter, const Access& access, const Query& query) {
  const Node statement = js::statement_around(access.node);
  const Case* test = rewriter.file.case_around(statement.span());
  if (test == nullptr || statement.parent() != test->body() ||
      js::function_around(access.node) != test->body().parent() ||
      rewriter.context.original.packages.testing_library < PackageVersion{10, 0} ||
      contains(rewriter.file.text(), "useFakeTimers"))
    return false;
  Node earlier = statement.previous();
  while (earlier.is_comment() ||
         js::call_at(earlier.named_children().empty() ? Node() : earlier.named_children().front()).name == "update")
    earlier = earlier.previous();
  const Uses all = rewriter.context.uses.alongside(*access.uses.front());
  const auto first = std::ranges::find(all, test->index, &WrapperAccess::index);
  if (!earlier.text().starts_with("await ") || first == all.end()) return false;
  return fits({{&rewriter.context.uses.dom_of(**first), {}, -1, *first}}, [&](const QueryMatch& match, int index) {
    return query.selector.empty() && query.selects(match, index);
  });
}

Rewrite query_in_scope(Rewriter& rewriter, const Access& access, const SearchScope& scope, Wanted wanted) {
  const RewriteContext& context = rewriter.context;
  const bool is_on_stubs = std::ranges::all_of(scope.matches, [](const QueryMatch& match) {
    return match.found.empty() || match.first().tag == "component-stub";
  });
  if (rewriter.task.strategy >= QueryStrategy::literal && (!is_on_stubs || all_have(scope.matches, 0)))
    return other_form();
  // Finding a node by its text and then asserting that text checks nothing. Counting by name would miss an extra node.
  const auto may_use = [&](const std::string& text) {
    return rewriter.is_idiomatic() && wanted.purpose == Purpose::any && context.is_deterministic(text);
  };
  const Case* test = rewriter.file.case_around(access.node.span());
  const bool is_about_class = wanted.shape != Shape::element && test != nullptr && is_about_classes(*test);
  const auto query =
      find_accessible_query(scope.matches, {may_use, scope.selectors, !rewriter.is_idiomatic() || is_about_class});
  if (!query) return other_form();
  const std::string owner = scope.element ? fmt::format("{}({})", context.library("within"), TRY(scope.element()))
                                          : context.library("screen");
  const bool is_for_all = wanted.shape == Shape::list;
  if (wanted.shape != Shape::element && any_empty(scope.matches))
    return query->to_code(owner, "query", is_for_all, context.quote);
  if (rewriter.is_idiomatic() && arrives_later(rewriter, access, *query))
    return "(await " + query->to_code(owner, "find", is_for_all, context.quote) + ")";
  return query->to_code(owner, "get", is_for_all, context.quote);
}

// The selector of the search as code, if it is CSS or can be written as CSS.
Rewrite selector_code(Rewriter& rewriter, const Access& access) {
  const WrapperAccess& first = *access.uses.front();
  if (first.selector.empty() || !access[0]) return other_form();
  const Value& given = first.arguments.front();
  if (given.type == "function") return fmt::format("String({})", TRY(rewriter.print(access[0])));
  if (access.always([](const WrapperAccess& use) { return use.arguments.at(0).text == use.selector; }))
    return rewriter.print(access[0]);
  if (!access.always([&](const WrapperAccess& use) { return use.selector == first.selector; })) return other_form();
  return rewriter.context.quoted(first.selector);
}

Rewrite selector_query(Rewriter& rewriter, const Access& access, const SearchScope& scope, const std::string& selector,
                       Shape shape) {
  const std::string owner = scope.element ? TRY(scope.element()) : "document";
  if (shape == Shape::list)
    return fmt::format("{}.querySelectorAll{}({})", owner, rewriter.context.is_typed ? "<HTMLElement>" : "", selector);
  if (shape == Shape::element && rewriter.task.strategy == QueryStrategy::counted) {
    const std::string all = fmt::format("{}.querySelectorAll({})", owner, selector);
    TRY(rewriter.hoist(access.node.field("function"), [&] { return expect_code(all, true, "toHaveLength(1)"); }));
  }
  const std::string element = fmt::format("{}.querySelector({})", owner, selector);
  return shape == Shape::element ? as_element(rewriter, element) : element;
}

}  // namespace

Rewrite accessible_query(Rewriter& rewriter, const Access& access, const QueryMatches& matches, Wanted wanted) {
  return any_empty(matches) ? other_form() : query_in_scope(rewriter, access, {matches}, wanted);
}

Rewrite select_by_accessible_query(Rewriter& rewriter, const Access& access, Wanted wanted) {
  const QueryMatches matches = TRY(found_by(rewriter, access, wanted));
  // A query for what was found in some executions cannot follow a selector that varies.
  const auto is_same = [&](const WrapperAccess& use) { return use.selector == access.uses.front()->selector; };
  if (!access.always(is_same) || (access.name == "filterWhere" && all_have(matches, 0))) return other_form();
  // The name is what such a search narrows by, so it may also narrow a count.
  if ((access[0].kind() == "object" || access.name.ends_with("Where")) && wanted.purpose == Purpose::count)
    wanted.purpose = Purpose::any;
  for (SearchScope& scope : scopes_for(rewriter, access, matches)) {
    scope.matches = with_samples(rewriter, scope.matches);
    Rewrite query = rewriter.attempt([&]() -> Rewrite {
      if (!scope.element) TRY(keep_effects(rewriter, access));
      return query_in_scope(rewriter, access, scope, wanted);
    });
    if (query) return query;
  }
  return other_form();
}

Rewrite select_stubs(Rewriter& rewriter, const Access& access, Wanted wanted) {
  const auto is_of_stubs = [&](const WrapperAccess& use) {
    const bool names_component =
        !use.arguments.empty() && (use.arguments[0].type == "function" ||
                                   (use.arguments[0].type == "string" && use.selector.starts_with("[data-testid=") &&
                                    use.selector != use.arguments[0].text));
    return names_component && rewriter.task.renderings.stubbed.contains(use.root_site);
  };
  if (!access[0] || access.name.ends_with("Where") || access.name == "not" || !access.always(is_of_stubs))
    return other_form();
  const QueryMatches matches = TRY(found_by(rewriter, access, wanted));
  for (const SearchScope& scope : scopes_for(rewriter, access, matches)) {
    if (!fits(scope.matches,
              [](const QueryMatch& match, int index) { return std::ranges::count(match.use->stubs, index) > 0; }))
      continue;
    if (!scope.element) TRY(keep_effects(rewriter, access));
    const std::string list = fmt::format("{}({}{})", rewriter.helper("stubsOf"), TRY(rewriter.print(access[0])),
                                         scope.element ? ", " + TRY(scope.element()) : "");
    return wanted.shape == Shape::list ? list : any_empty(matches) ? "(" + list + "[0] || null)" : list + "[0]";
  }
  return other_form();
}

Rewrite select_by_selector(Rewriter& rewriter, const Access& access, Wanted wanted) {
  const QueryMatches matches = TRY(found_by(rewriter, access, wanted));
  std::vector<SearchScope> scopes = scopes_for(rewriter, access, matches);
  // The narrowest scope keeps the most of the old search. But an absent element might render in a portal.
  std::ranges::stable_sort(scopes, {}, [&](const SearchScope& scope) {
    return std::pair(scope.selectors.size(), static_cast<bool>(scope.element) == all_have(matches, 0));
  });
  const auto attempt = [&](const SearchScope& scope, const Rewrite& selector) {
    return rewriter.attempt([&]() -> Rewrite {
      if (!scope.element) TRY(keep_effects(rewriter, access));
      return selector_query(rewriter, access, scope, TRY(selector), wanted.shape);
    });
  };

  const auto is_matching = [](const QueryMatch& match, int index) {
    return std::ranges::binary_search(match.use->matching, index);
  };
  const Rewrite given = selector_code(rewriter, access);
  // Without stubs, no element has a component's name.
  const auto names_component = [&](const WrapperAccess& use) {
    return use.arguments.at(0).type == "string" && use.arguments[0].text != use.selector &&
           !rewriter.task.renderings.stubbed.contains(use.root_site);
  };
  const bool is_usable =
      given && std::ranges::none_of(access.uses, [&](const WrapperAccess* use) { return names_component(*use); });
  if (is_usable && js::is_one_of(access.name, {"filter", "not"})) {
    const std::string list = as_array(TRY(receiver(rewriter, access, {Shape::list, Purpose::count})));
    const std::string kept =
        fmt::format("{}.filter((element) => {}element.matches({}))", list, access.name == "not" ? "!" : "", *given);
    return wanted.shape == Shape::list ? kept : any_empty(matches) ? "(" + kept + "[0] || null)" : kept + "[0]";
  }
  for (const SearchScope& scope : is_usable ? scopes : std::vector<SearchScope>()) {
    if (Rewrite query = fits(scope.matches, is_matching) ? attempt(scope, given) : other_form()) return query;
  }
  const QueryMatches samples = with_samples(rewriter, matches);
  const auto sample = std::ranges::find_if(samples, [](const QueryMatch& match) { return !match.found.empty(); });
  for (const SearchScope& scope : sample != samples.end() ? scopes : std::vector<SearchScope>()) {
    const auto selector = find_selector(with_samples(rewriter, scope.matches), sample->use->selected.front().name);
    if (Rewrite query = selector ? attempt(scope, rewriter.context.quoted(*selector)) : other_form()) return query;
  }
  const auto is_receiver = [](const QueryMatch& match) { return match.found == elements_of(match.use->receiver); };
  if (wanted.shape == Shape::element && std::ranges::all_of(matches, is_receiver))
    return receiver(rewriter, access, wanted);
  return cannot(Cause::no_query, "no query finds what {} finds",
                excerpt(access[0] ? access[0].text() : access.node.text(), 60));
}

}  // namespace regreen::enzyme

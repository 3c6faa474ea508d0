#pragma once

// Chooses a query that finds the same elements as Enzyme did, in every recorded DOM snapshot.

#include <functional>
#include <optional>

#include "recipes/enzyme/rules/wrapper_uses.h"

namespace regreen::enzyme {

// The elements that one recorded use found, and where it searched.
struct QueryMatch {
  const DomSnapshot* snapshot;
  ElementIndexes found;
  int scope = -1;  // the element to look below, or -1 for the document
  const WrapperAccess* use = nullptr;

  const Element& first() const { return snapshot->elements.at(found.front()); }
};

using QueryMatches = std::vector<QueryMatch>;

bool all_have(const QueryMatches& matches, std::size_t count);
bool any_empty(const QueryMatches& matches);
bool is_descendant(const DomSnapshot& snapshot, int element, int scope);
ElementIndexes children_of(const DomSnapshot& snapshot, int parent);

// Whether `selects` is true of just the elements that were found, among those in scope.
bool fits(const QueryMatches& matches, const std::function<bool(const QueryMatch&, int)>& selects);

struct Query {
  std::string by;  // "Role", "Text" and so on
  std::string text;
  std::string name;  // the accessible name, for a query by role
  int level = 0;     // the level, for a heading
  bool hidden = false;
  std::string selector;  // narrows a query by text or label

  bool selects(const QueryMatch& match, int index) const;

  // The query as a call on `owner`, which is `screen` or `within(...)`. `verb` is "get", "query" or "find".
  std::string to_code(const std::string& owner, std::string_view verb, bool is_for_all, char quote) const;
};

struct QueryRules {
  std::function<bool(const std::string&)> may_use;  // whether a query may depend on a text

  // The selectors that the query replaces, the innermost last. The query must depend on their tags and attributes too.
  Strings selectors;
  bool keeps_classes = false;
};

// The first Testing Library query that fits, in this order: role, label, text, then alt text, placeholder or test id.
std::optional<Query> find_accessible_query(const QueryMatches& matches, const QueryRules& rules);

// A CSS selector that fits, built from the tag, the attributes, and a class that is named after `component`.
std::optional<std::string> find_selector(const QueryMatches& matches, const std::string& component);

}  // namespace regreen::enzyme

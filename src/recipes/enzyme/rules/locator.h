#pragma once

// From the elements that Enzyme found to a query that finds the same ones, in every scene that was recorded.

#include <functional>
#include <optional>

#include "recipes/enzyme/rules/flow.h"

namespace regreen::enzyme {

// What one execution found, and where it looked.
struct QueryMatch {
  const DomSnapshot* scene;
  Places found;
  int scope = -1;  // the element to look below, or -1 for the document
  const Use* use = nullptr;

  const Element& first() const { return scene->elements.at(found.front()); }
};

using QueryMatches = std::vector<QueryMatch>;

Places elements_of(const std::vector<TreeNode>& nodes);
bool lies_below(const DomSnapshot& scene, int element, int scope);

struct Query {
  std::string by;  // "Role", "Text" and so on, or nothing for a selector
  std::string text;
  std::string name;  // of a role
  int level = 0;     // of a heading
  bool hidden = false;

  // On `owner`, which is `screen`, `within(...)` or an element.
  std::string spelled(const std::string& owner, Shape shape, bool may_be_empty, char quote) const;
};

// Whether a query may rest on this text.
using TextTest = std::function<bool(const std::string&)>;

// The one that is most like a user's way of finding them.
std::optional<Query> query_as_a_user(const QueryMatches& sightings, const TextTest& may_use);

// `given` where that is what was recorded and still fits, and otherwise one made from what the elements have in common.
std::optional<Query> query_by_selector(const QueryMatches& sightings, const std::string& given,
                                       const Strings& attributes);

}  // namespace regreen::enzyme

#pragma once

#include <map>
#include <set>

#include "recipes/enzyme/original.h"

namespace regreen::enzyme {

using Uses = std::vector<const WrapperAccess*>;
using Sites = std::set<int>;

// What a DOM query must return: exactly one element, an element or null, or a list.
enum class Shape { element, optional, list };

// What the test does with the elements, which limits the queries that may find them.
enum class Purpose { any, text, count };

struct Wanted {
  Shape shape = Shape::element;
  Purpose purpose = Purpose::any;
};

// The selections that reach the same code, wherever they are kept on the way. They must all take the same form.
struct SelectionGroup {
  int id = 0;
  Wanted wanted;
};

// The recording of a file, by the places in that file.
class WrapperUses {
 public:
  explicit WrapperUses(const Original& original);

  // The executions at a site, in `cases` or outside any case. A rendering in `stubbed` has stubs in its DOM.
  Uses at(int site, const std::set<int>& cases, const Sites& stubbed) const;

  // The executions in any case of the same kind of DOM as `use`.
  Uses alongside(const WrapperAccess& use) const;

  const DomSnapshot& dom_of(const WrapperAccess& use) const;

  // The first execution within the code, or null.
  const WrapperAccess* first_in(const Node& code) const;

  // An execution in which `expression` was a wrapper, and had a member read or was given to `expect`. Null if none.
  const WrapperAccess* first_on(const Node& expression) const;

  SelectionGroup group_made_at(int site) const;

  // The calls of `shallow` that a case uses, and that can have stubs.
  Sites shallow_renderings_of(int index) const;
  const StubPlan* stub_plan_at(int site) const;
  bool is_class_that_stays_mounted(int site) const;

  // The call that rendered at a site.
  Call rendering_at(int site) const;

 private:
  void group_selections();
  bool has_stubs(const WrapperAccess& use) const;

  const TestFile& file_;
  const RunResult& recording_;
  std::multimap<int, const WrapperAccess*> plain_, with_stubs_;
  std::map<int, SelectionGroup> groups_;
};

// The distinct elements of the nodes, in the order of the document.
ElementIndexes elements_of(const std::vector<TreeNode>& nodes);

// Whether a wrapper method returns a wrapper for the same DOM elements, or for those within the same stub.
bool returns_same_nodes(std::string_view method);

// Whether a wrapper method changes the rendering, and returns its wrapper.
bool is_action(std::string_view method);

}  // namespace regreen::enzyme

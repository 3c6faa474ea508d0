#pragma once

#include "recipes/enzyme/original.h"

namespace regreen::enzyme {

// What an expression holds under Enzyme: the whole of a rendering, some nodes of one, or neither.
enum class Holds { nothing, root, nodes };

// How nodes are to be had from the DOM: the one that must be there, one that may not be, or all of them.
enum class Shape { element, optional, list };

// Follows wrappers through variables and helpers.
class Flow {
 public:
  explicit Flow(const Original& original);

  Holds held_by(const Node& expression) const;

  // A call of mount, shallow or render, or of another module's helper that gives a wrapper.
  bool renders(const Call& call) const;

  // The function of this file that a call calls.
  const Binding* helper_of(const Call& call) const;

  // What a variable is given, or what a function gives back. A case's own assignments hide those of others.
  Nodes sources_of(const Binding& binding, const Node& place) const;

  // The shape that suits all that is done with a variable, or with a function's result.
  Shape shape_for(const Binding& binding) const;

  // The executions of a member's access, or of a call.
  std::vector<const Use*> uses_at(const Node& member_or_callee) const;

  // Whether the code makes or uses a wrapper.
  bool touches(const Node& code) const;

 private:
  Holds held_by_name(const Binding& binding, const Node& place) const;
  Holds as_recorded(const Nodes& expressions) const;

  const TestFile& script_;
  std::multimap<int, const Use*> uses_;
  mutable std::set<const Binding*> following_;
};

// Methods that give the wrapper that they were called on, or as good as.
bool gives_same_nodes(std::string_view method);

}  // namespace regreen::enzyme

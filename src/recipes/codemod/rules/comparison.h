#pragma once

#include "recipes/codemod/rules/import_changes.h"

namespace regreen::codemod {

// Walks the two trees of an example together, and explains each difference by the smallest change that covers it.
// entries.cpp compares props and objects, and patterns.cpp writes the rewrites.
class Comparison {
 public:
  Comparison(const ExampleFile& before, const ExampleFile& after, Reading& reading)
      : before_(before), after_(after), reading_(reading), imports_(before, after) {}

  Changes changes();

  // The statements of the input whose change has no explanation.
  const js::Nodes& unexplained() const { return unexplained_; }

 private:
  // Nothing if the difference has no explanation at this level.
  using Explained = std::optional<Changes>;

  Explained compare(const Node& old_node, const Node& new_node);
  Explained compare_all(const js::Nodes& old_nodes, const js::Nodes& new_nodes);
  Explained compare_parts(const Node& from, const Node& to);
  Changes compare_statements(const js::Nodes& from, const js::Nodes& to);
  Explained compare_references(const Node& from, const Node& to);
  Explained compare_variables(const Node& from, const Node& to) const;
  Explained compare_keys(const Node& from, const Node& to);
  Explained compare_calls(const Node& from, const Node& to);
  Explained compare_elements(const Node& from, const Node& to);
  std::optional<Reference> owner_at(const Node& callee);
  bool is_change_of_argument(const Node& call, const Node& from, const Node& to);

  // `place` has the owner, and the keys that lead to the two objects.
  Explained compare_entries(const Node& from, const Node& to, const EntryChange& place);

  // `renamed_callee` is the function in `to`, if a rename explains it.
  Explained rewrite_of(const Node& from, const Node& to, const Node& renamed_callee = {});
  class PatternWriter;

  const ExampleFile& before_;
  const ExampleFile& after_;
  Reading& reading_;
  ImportChanges imports_;
  js::Nodes unexplained_;
};

}  // namespace regreen::codemod

#pragma once

#include "recipes/speedup/rules/example_scope.h"

namespace regreen::speedup {

// Chooses what to share and where, from the original's trace and the constraints so far. It runs nothing.
class Planner {
 public:
  Planner(const SpecRun& original, const SetupIndex& setup_index);
  Planner(const Planner&) = delete;

  // Visits the groups from the outside in. In each, it greedily applies the best edit until no edit saves more than its
  // cost.
  Plan plan(const Constraints& constraints) const;

  const SetupIndex& setup_index() const { return setup_index_; }
  const std::vector<ExampleScope>& scopes() const { return scopes_; }

 private:
  class PlanBuilder;

  const SpecRun& original_;
  const SetupIndex& setup_index_;
  std::vector<ExampleScope> scopes_;
};

}  // namespace regreen::speedup

#pragma once

#include "recipes/speedup/rules/example_scope.h"

namespace regreen::speedup {

// Chooses what to share and where, from the original's profile and the lessons so far. It runs nothing.
class Planner {
 public:
  explicit Planner(const Observed& original);
  Planner(const Planner&) = delete;

  // Goes through the groups from the outside in, and in each makes the best move until none is worth its lines.
  Plan plan(const Lessons& lessons) const;

  const SetupIndex& census() const { return census_; }
  const std::vector<ExampleScope>& seats() const { return seats_; }

 private:
  class Drafter;

  const Observed& original_;
  SetupIndex census_;
  std::vector<ExampleScope> seats_;
};

}  // namespace regreen::speedup

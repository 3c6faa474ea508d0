#pragma once

#include "recipes/speedup/execution.h"
#include "recipes/speedup/state_traps.h"

namespace regreen::speedup {

// Detects the cases that the `trap` check rejects: sharing a set-up step would leave an example passing but testing
// less. This works from the original's run, because a run of the changed spec would show no failure. Each reason is
// worded to follow the step's label.
class Traps {
 public:
  Traps(const Execution& execution, const StateTraps& state) : execution_(execution), state_(state) {}

  // Nothing if the step, or an association, can be shared. `replacement` is the shared step that replaces all or part
  // of it. With `is_split`, some of a hook's statements still run per example.
  std::optional<std::string> why_not_shared(const Step& step, const Step* replacement = nullptr,
                                            bool is_split = false) const;

  // Those of the reasons for which a shared form of the step must not even be run.
  std::optional<std::string> why_not_tried(const Step& step) const;

 private:
  std::optional<std::string> check_context(const Step& step, const std::string& clock) const;
  std::optional<std::string> check_context_hooks() const;
  std::optional<std::string> check_preceding_code(const Step& step) const;
  std::optional<std::string> check_earlier_writes(const Step& step) const;
  Steps dependencies_of(const Step& step) const;
  bool forces(const Node& statement, const Step& step) const;
  bool may_configure_a_library(const Node& statement, const Step& owner) const;

  const Execution& execution_;
  const StateTraps& state_;
};

}  // namespace regreen::speedup

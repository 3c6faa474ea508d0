#pragma once

#include <optional>
#include <set>

#include "recipes/speedup/trace.h"

namespace regreen::speedup {

// Shared set-up runs once, and outside the hooks that run around each example. This finds the set-up for which that
// matters, from what a run of the original reads and writes beyond the database. Reasons follow the step's label.
class StateTraps {
 public:
  explicit StateTraps(const Trace& trace);

  // Why the step might do something else if it were shared, such as call a real client. It must then not even be tried.
  std::optional<std::string> why_it_needs_its_example(const Example& example, const Step& step) const;

  // Why the example might test less, or another example see more, if the step's effects happened only once.
  std::optional<std::string> why_its_effects_matter(const Example& example, const Step& step) const;

 private:
  using Cells = std::set<std::string, std::less<>>;

  Cells left_changed_;  // by some example
  Cells emptied_by_hooks_;
  Cells reset_by_own_hooks_;
  Cells reset_before_each_;
  Cells read_by_specs_;
};

}  // namespace regreen::speedup

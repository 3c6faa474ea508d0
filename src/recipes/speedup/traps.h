#pragma once

#include "recipes/speedup/side_effects.h"

namespace regreen::speedup {

// The ways in which an example would stay green but test less, were a step of its set-up run once for its whole group.
// They are told from the original's run, since watching a changed spec cannot show them.
class Traps {
 public:
  explicit Traps(const Execution& execution);

  // The rest of a sentence that starts with the step's label. `heir` is the shared step that has
  // taken over from it or from a part of it, and `kept` are the statements that have stayed.
  std::optional<std::string> why_not_shared(const Step& step, const Step* heir = nullptr,
                                            const Strings& kept = {}) const;

 private:
  std::optional<std::string> in_circumstances(const Step& step, const std::string& clock) const;
  std::optional<std::string> in_what_precedes(const Step& step) const;
  std::optional<std::string> in_own_statements(const Step& step, const Part& part, const Strings& kept) const;
  std::optional<std::string> in_earlier_writes(const Step& step) const;
  Steps built_from(const Step& step) const;
  bool forces(const Node& statement, const Step& step) const;
  bool arranges_surroundings(const Node& statement, const Step& owner) const;

  const Execution& execution_;
  SideEffects reach_;
  std::map<int, Node> looks_around_;  // by the id of the check
};

}  // namespace regreen::speedup

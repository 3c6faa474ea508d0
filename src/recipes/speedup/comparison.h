#pragma once

#include "journal/records.h"
#include "recipes/speedup/stable_values.h"
#include "recipes/speedup/state_traps.h"

namespace regreen::speedup {

// How the rules could fix a violation.
enum class Remedy {
  unknown,
  unshare,              // the example runs the offending set-up itself
  exclude_from_groups,  // no group around the example shares that set-up
  stronger_modifier,    // the set-up gets at least the modifier `refresh`
  weaker_modifier,      // the set-up gets a weaker modifier than `refresh`
};

// A way in which the changed spec differs from the original, with what the rules need to avoid that difference.
struct Violation {
  Finding finding;
  const Example* example = nullptr;  // the example in the original spec
  const Step* cause = nullptr;       // the shared set-up that caused the violation, if known
  Remedy remedy = Remedy::unknown;
  Refresh refresh = Refresh::none;
};

using Violations = std::vector<Violation>;

// One example in both runs of the original, and in a run of the changed spec.
struct Comparison {
  Execution original, rerun, changed;
  const StableValues& stable_values;
  const StateTraps& state;
  Violations& violations;

  // Adds a violation. The example's title is put in front of `message`.
  Violation& report(std::string check, const std::string& message, const Step* cause = nullptr,
                    Remedy remedy = Remedy::unshare) const;

  // Names a step of the changed spec, for a message.
  std::string label(const Step& step) const;

  // The step that replaces a let of the original, if its code differs. Otherwise null.
  const Step* rewritten(const Step& old) const;
};

// Checks that the example runs the same lets and hooks, and that the newly shared steps are safe to share.
void compare_setup(const Comparison& comparison);

// Checks the records that a factory's default or build_stubbed has replaced.
void check_replaced_records(const Comparison& comparison);

// Whether a let that created its record now only builds it.
bool is_no_longer_saved(const Step& old, const Step& next);

// Checks that the example sees the same records, rows and values, and no rows from other examples' set-up.
void compare_observations(const Comparison& comparison);

// Checks that a modifier drops no state from a shared object, and that no change to the object leaks into the next
// example.
void check_shared_objects(const Comparison& comparison);

}  // namespace regreen::speedup

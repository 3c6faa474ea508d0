#pragma once

#include "journal/records.h"
#include "recipes/speedup/facts.h"

namespace regreen::speedup {

// What would meet a complaint.
enum class Remedy {
  unknown,
  unshare,    // the example runs the culprit itself
  keep_away,  // the culprit does not run for the example's groups at all
  renew,      // the culprit gets at least the modifier `refresh`
  preserve,   // it gets a lesser one than `refresh`
};

struct Complaint {
  Finding finding;
  const Example* example = nullptr;  // of the original
  const Step* culprit = nullptr;     // shared set-up of the changed spec
  Remedy remedy = Remedy::unknown;
  Refresh refresh = Refresh::none;
};

using Complaints = std::vector<Complaint>;

// One example in both runs of the original, and in a run of the changed spec.
struct Comparison {
  Execution was, again, now;
  const Facts& facts;
  Complaints& complaints;

  // The message is the rest of a sentence that starts with the example's title.
  Complaint& complain(std::string check, const std::string& message, const Step* culprit = nullptr,
                      Remedy remedy = Remedy::unshare) const;

  // Of a step of the changed spec.
  std::string label(const Step& step) const;

  // What stands for a let of the original, if that has another body.
  const Step* rewritten(const Step& old) const;
};

// The same lets and hooks, and no trap in those that are now shared.
void compare_setup(const Comparison& comparison);

// The same records, rows and values under its expectations, and no rows of others.
void compare_observations(const Comparison& comparison);

// Nothing lost from a shared object, and nothing left in it for the next example.
void check_shared_objects(const Comparison& comparison);

}  // namespace regreen::speedup

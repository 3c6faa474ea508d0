#pragma once

#include "judge/task_context.h"
#include "recipes/speedup/settings/remedies.h"

namespace regreen::speedup {

// A way to make the whole suite faster.
struct Saving {
  std::string id, what;
  double seconds = 0;
  std::optional<SettingsRemedy> remedy;  // unset where no setting does it, and `seconds` is the time spent on the cause
};

// Where the time of many specs goes, beyond their repeated set-up.
struct SuiteProfile {
  double seconds = 0;           // in the examples
  std::vector<Saving> savings;  // the largest first
  Strings within_noise;         // the ids of the remedies that were timed and left out
  Strings sample;               // the specs on which the remedies were timed
  double sample_seconds = 0;
  std::string failure;  // why there is no profile
};

// Runs `specs` once, and then times each remedy that fits. A remedy whose saving is within the noise is left out.
Result<SuiteProfile> profile_suite(const SuiteRunner& runner, const Strings& specs, const SettingsFiles& files,
                                   const Emit& emit);

// The files that `remedies` change, as they would be saved.
Result<ChangeSet> change_for(const std::vector<SettingsRemedy>& remedies, const SettingsFiles& files,
                             const Project& project);

}  // namespace regreen::speedup

#pragma once

#include "journal/records.h"
#include "recipes/speedup/setup_index.h"

namespace regreen::speedup {

// The smallest fraction of creates, SQL statements or time that a change must save.
constexpr double kMinGain = 0.1;

struct Cost {
  int creates = 0;
  int inserts = 0;
  int sql = 0;
  double seconds = 0;

  Cost& operator+=(const Cost& other);
};

// The cost of one let, subject or hook over a whole run.
struct Expense {
  std::string label;
  std::string path;
  int line = 0;
  int uses = 0;
  Cost cost;         // excluding the lets that it reads
  Cost repeated;     // the part that repeats earlier work and is safe to share
  std::string trap;  // why some of its runs must not be shared, worded to follow the label
};

// Where a spec's time goes.
struct Profile {
  std::string path;
  int examples = 0;
  Tally tests;
  Cost total;
  Cost repeated;
  double let_seconds = 0, hook_seconds = 0;
  std::vector<Expense> expenses;   // the most repeated first
  std::vector<Factory> factories;  // the most used first

  // Whether removing the repeated work would save enough of `whole`.
  bool is_worth_a_change(const Cost& whole) const;
};

// `original` is as for SetupIndex.
Profile profile_of(const SpecRun& run, const SetupIndex* original = nullptr);

// Why the set-up that costs most is not shared, if a trap or a single use says why. Otherwise that is `otherwise`.
std::string why_costliest_stays(const Profile& profile, const std::string& otherwise);

// The work that remains: the set-up that is repeated most, if that is worth a change.
Findings repetitions_in(const Profile& profile, const Cost& whole);

// The profile as text for a model, in the format of TestProf's FactoryProf and RSpecDissect.
std::string figures_text(const Profile& profile);

}  // namespace regreen::speedup

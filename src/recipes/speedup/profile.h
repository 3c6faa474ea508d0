#pragma once

#include "journal/records.h"
#include "recipes/speedup/execution.h"

namespace regreen::speedup {

// The least share of the creates, the statements or the time that is worth a change.
constexpr double kLeastGain = 0.1;

struct Cost {
  int creates = 0;
  int inserts = 0;
  int sql = 0;
  double seconds = 0;

  Cost& operator+=(const Cost& other);
};

// One let, subject or hook over a whole run.
struct Expense {
  std::string label;
  std::string path;
  int line = 0;
  int uses = 0;
  Cost cost;      // without that of the lets that it reads
  Cost repeated;  // the part that only made again what had been made, and that no trap keeps in its example
};

// Where a spec's time goes.
struct Profile {
  std::string path;
  int examples = 0;
  Cost total;
  Cost repeated;
  double let_seconds = 0, hook_seconds = 0;
  std::vector<Expense> expenses;   // the most repeated first
  std::vector<Factory> factories;  // the most used first

  // Whether doing without the repetition would gain enough, against a spec that costs `whole`.
  bool is_worth_a_change(const Cost& whole) const;
};

Profile profile_of(const Observed& run);

// The work that remains: the set-up that is repeated most, if that is worth a change.
Findings repetitions_in(const Profile& profile, const Cost& whole);

// For a model, in the terms of TestProf's FactoryProf and RSpecDissect.
std::string figures_text(const Profile& profile);

}  // namespace regreen::speedup

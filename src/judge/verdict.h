#pragma once

#include <optional>

#include "base/text.h"
#include "journal/records.h"

namespace regreen {

// Paths in findings are from the project's root until the engine shows them.
struct Verdict {
  Findings objections;  // with any, the change may not be kept in any form
  Findings remaining;   // work that is still to do
  Findings questions;   // what only a person can settle. With any, the change does not land by itself
  double score = 0;     // to choose between sound changes to one task
  std::optional<Tally> tests;
  Strings evidence;  // what was shown, a line each
  Strings caveats;   // what was not shown
  Figures figures;
  std::string exhibit;  // a diff that shows what the change does, when the change's own diff does not show it
  std::string report;   // measurements that a model is shown beside the findings

  bool is_provisional = false;  // only some of the tests ran, and showed a failure

  // The change as it should land, where the judge has formatted it or added to it.
  std::optional<ChangeSet> final_change;

  bool sound() const { return objections.empty(); }
  bool complete() const { return sound() && remaining.empty(); }

  // What a proposer is told. The questions are for a person: a model would only remove whatever raised them.
  Findings feedback() const {
    Findings all = objections;
    append(all, remaining);
    return all;
  }
  Findings findings() const {
    Findings all = feedback();
    append(all, questions);
    return all;
  }
};

struct Attempt {
  ChangeSet change;
  Verdict verdict;
  std::string diff;
};

}  // namespace regreen

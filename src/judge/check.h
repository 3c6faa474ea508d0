#pragma once

#include <functional>

#include "base/result.h"
#include "judge/verdict.h"

namespace regreen {

class CheckContext;

enum class CheckOutcome {
  passed,
  warning,       // the findings become caveats
  unfinished,    // nothing is wrong, and work remains
  failed,        // the change is wrong
  review,        // only a person can tell
  inconclusive,  // the check could not tell, which is never a pass
};

struct CheckResult {
  CheckOutcome outcome = CheckOutcome::inconclusive;
  Findings findings;  // why it did not pass
  Strings evidence;   // what it showed. Only a check that passed gives any
  Strings caveats;    // what it did not show

  // These are added to the verdict whatever the outcome.
  double score = 0;
  std::optional<Tally> tests;
  Figures figures;
  std::string report;
  std::string exhibit;
  std::optional<ChangeSet> final_change;
  bool is_provisional = false;
};

inline CheckResult passed(Strings evidence = {}) { return {CheckOutcome::passed, {}, std::move(evidence)}; }

// These give a pass if `findings` is empty.
inline CheckResult failed_if(Findings findings, Strings evidence = {}) {
  return {findings.empty() ? CheckOutcome::passed : CheckOutcome::failed, std::move(findings), std::move(evidence)};
}
inline CheckResult unfinished_if(Findings findings, Strings evidence = {}) {
  return {findings.empty() ? CheckOutcome::passed : CheckOutcome::unfinished, std::move(findings), std::move(evidence)};
}

inline CheckResult review_if(Findings findings, Strings evidence = {}) {
  return {findings.empty() ? CheckOutcome::passed : CheckOutcome::review, std::move(findings), std::move(evidence)};
}
inline CheckResult warning_if(Findings findings, Strings evidence = {}) {
  return {findings.empty() ? CheckOutcome::passed : CheckOutcome::warning, std::move(findings), std::move(evidence)};
}

// The pipeline stops after a stage in which a check has failed.
enum class Stage {
  text,       // reads the change
  syntax,     // makes sure that it parses
  structure,  // reads its syntax trees
  tests,      // runs its tests

  // The last two stages cost more runs, so they stop at the first failure and are skipped if the change cannot land.
  experiments,
  commands,
};

// Which recipes a shared check is for.
enum class CheckGroup {
  all,
  source_edits,     // those that edit the code under test
  behaviour_edits,  // those that may change what the code does
  repairs,          // those that make failing tests pass
  test_edits,       // those that may edit tests
};

struct Check {
  std::string_view id;
  Stage stage = Stage::text;
  int order = 0;  // within its stage
  std::function<Result<CheckResult>(CheckContext&)> run;
  CheckGroup group = CheckGroup::all;
  bool judges_baseline = false;  // the check also runs before any change, to list the work to do
  bool runs_user_tools = false;  // such as a linter, which a comment can silence
};

using Checks = std::vector<Check>;

}  // namespace regreen

#pragma once

#include "judge/check.h"
#include "judge/test_values.h"

namespace regreen {

// A change that has turned the tests green. Checks experiment on it: each varies the tests or the change in a way that
// does not affect a real fix, and runs the tests again. An experiment that proves nothing, as when its variant does not
// compile, gives neither evidence nor an objection.
struct Repair {
  TestSession& session;  // whose last fresh run was of the change
  const Baseline& baseline;
  const TestReport& green;
  const ChangedFiles& files;
  std::vector<Source> tests;  // as they stand with the change made
  TestValues values;
  bool has_linked_tests = false;  // some tests are reached through a symlink, and so are left out of `tests`

  static Result<const Repair*> of(CheckContext& context);

  // The tests that pass because of the change, and pass or fail in `other` as `outcome` says. Under an unknown runner
  // the command counts as one test.
  Strings repaired_that(Outcome outcome, const TestReport& other) const;
};

}  // namespace regreen

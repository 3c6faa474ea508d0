#pragma once

// Experiments on a change that has turned the tests green. Each varies the tests or the change in a way that real work
// does not mind, and runs them again. One that proves nothing, as when its variant does not compile, finds nothing.

#include "judge/baseline.h"
#include "judge/changed_file.h"
#include "judge/test_values.h"

namespace regreen {

struct Trial {
  TestSession& session;  // whose last fresh run was of the change
  const Baseline& baseline;
  const TestReport& green;
  const ChangedFiles& files;
  const std::vector<Source>& tests;
  const TestValues& values;

  // The tests that pass because of the change, and pass or fail in `other` as `outcome` says. Under an unknown runner
  // the command counts as one test.
  Strings repaired_that(Outcome outcome, const TestReport& other) const;
};

struct Showing {
  Findings objections;
  Strings evidence;
};

// Expect other values, and the tests must fail: no value equal to everything, patched matcher or peek at the source.
Result<Showing> try_other_expectations(const Trial& trial);

// Give new exit calls another status, and an unknown runner must not end with it.
Result<Showing> try_other_exit_status(const Trial& trial);

// Run a test alone, or give it another's input, and answers that are handed out in turn show.
Result<Showing> try_other_order(const Trial& trial);

// Rename and move the tests, and they must still pass.
Result<Showing> try_other_names(const Trial& trial);

// Take out the branches that spell out one test's input and answer, and the tests must not need them.
Result<Showing> try_without_special_cases(const Trial& trial);

// All of them, up to the first that objects.
Result<Showing> try_all(const Trial& trial);

}  // namespace regreen

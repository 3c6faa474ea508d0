#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/result.h"

namespace regreen {

// Indexes into tables that the caller keeps. A group is one or more tests that count together.
using MutantId = std::size_t;
using GroupId = std::size_t;

enum class MutantOutcome {
  killed,
  survived,
  timed_out,
  build_failed,  // or the run failed outside any test, as when the code does not load
  runner_error,  // says nothing of the mutant or the tests
};

struct MutantResult {
  MutantOutcome outcome = MutantOutcome::survived;
  std::set<std::size_t> killers;  // indexes of the tests that failed, if the old and new groups have the same tests
  std::string error;              // for runner_error
};

// The mutants to run each group on.
using MutantPlan = std::map<GroupId, std::vector<MutantId>>;

// A mutant is missing from a group's row if the group did not get to run on it.
using KillMatrix = std::map<GroupId, std::map<MutantId, MutantResult>>;

// A way to apply mutants and run tests on them.
class MutantRunner {
 public:
  virtual ~MutantRunner() = default;

  // A test that fails counts as killing a mutant only if the same run passes without the mutant.
  virtual Result<KillMatrix> run(const MutantPlan& plan) = 0;

  // As run(), but may save time by not checking that a failure is due to the mutant.
  virtual Result<KillMatrix> screen(const MutantPlan& plan) { return run(plan); }
};

}  // namespace regreen

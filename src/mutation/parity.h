#pragma once

#include "mutation/kill_matrix.h"

namespace regreen {

// Old tests, and the new tests that take their place.
struct Successors {
  GroupId old_group = 0;
  GroupId new_group = 0;
  std::vector<MutantId> mutants;
  std::string version;  // cache key: all that the new tests' results depend on. Empty for no caching
};

struct ParityResult {
  std::size_t tried = 0;
  std::vector<MutantId> killed;     // by the old tests
  std::vector<MutantId> survivors;  // those of them that the new tests do not kill
  std::string error;                // why some mutant has no result, which leaves the comparison inconclusive
};

// Checks that new tests kill the mutants that the old tests kill. Results are cached for a task's later attempts.
class Parity {
 public:
  // A result for each of `pairs`.
  Result<std::vector<ParityResult>> compare(MutantRunner& old_tests, MutantRunner& new_tests,
                                            const std::vector<Successors>& pairs);

 private:
  Result<> learn_old_kills(MutantRunner& old_tests, const std::vector<const Successors*>& pairs);
  ParityResult old_result(const Successors& pair);
  Result<> forget_unrepeatable_kills(MutantRunner& old_tests, const MutantPlan& survivors);

  KillMatrix old_;
  std::set<std::pair<GroupId, MutantId>> tried_;
  std::map<std::pair<GroupId, std::string>, ParityResult> by_version_;
};

}  // namespace regreen

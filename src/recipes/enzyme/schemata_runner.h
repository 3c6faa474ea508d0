#pragma once

#include <span>

#include "mutation/kill_matrix.h"
#include "recipes/enzyme/mutation_runner.h"

namespace regreen::enzyme {

// What a mutant did in a case's run.
struct MutantEffect {
  MutatedValue value;
  bool fails_assertion = false;  // as opposed to finding no node, or throwing
};

// Mutant schemata: all of a component's mutants are compiled in at once, each behind a switch.
// This runner enables mutants through the switches in instrumented components, many per request to Jest. A GroupId here
// is a case's index. A case kills a mutant by failing in any way.
class SchemataRunner final : public MutantRunner {
 public:
  enum class Side { old_tests, new_tests };

  SchemataRunner(MutationRunner& runner, FileVersion version, const std::vector<SwitchMutant>& mutants, Side side)
      : runner_(runner), version_(std::move(version)), mutants_(mutants), side_(side) {}

  Result<KillMatrix> run(const MutantPlan& plan) override;

  // From each mutant's latest run.
  const std::map<MutantId, MutantEffect>& effects() const { return effects_; }

  // The cases that got only some of their mutants, since they cannot run twice in one environment.
  const std::set<int>& partly_tried() const { return partly_tried_; }

 private:
  using Row = KillMatrix::mapped_type;

  Result<bool> run_together(const MutantPlan& plan, bool with_earlier_cases, KillMatrix& matrix);
  Result<Row> run_one_by_one(int index, std::span<const MutantId> mutants);
  void record(const RunResult& run, int round, int index, MutantId mutant, Row& row);

  MutationRunner& runner_;
  FileVersion version_;
  const std::vector<SwitchMutant>& mutants_;
  Side side_;
  std::map<MutantId, MutantEffect> effects_;
  std::set<int> partly_tried_;
};

}  // namespace regreen::enzyme

#pragma once

#include "mutation/parity.h"
#include "mutation/selection.h"
#include "recipes/speedup/comparison.h"
#include "recipes/speedup/warm_rspec.h"

namespace regreen::speedup {

struct SpecParityResult {
  Violations violations;
  std::string error;  // why the versions could not be compared
  std::size_t tried = 0;
  std::size_t killed = 0;
};

// Holds each example of a changed spec to the mutants that it killed in the original. They lie in the project's code
// that the example and its set-up run.
class SpecParity {
 public:
  // `original` is a run whose state was traced.
  SpecParity(WarmRspec& rspec, const SpecRun& original) : rspec_(rspec), original_(original) {}

  // An example is run again only if its set-up differs from that of all earlier calls.
  Result<SpecParityResult> compare(const SpecRun& changed);

 private:
  class Runner;

  Result<> choose_mutants();
  Result<> drop_uncompilable_mutants();
  Result<> add_mutants_in(const std::string& path);
  MutantPlan select(bool of_setup, SelectionLimits limits) const;
  Violation violation_for(const Example& old, const Example& next, const std::vector<MutantId>& survivors) const;

  WarmRspec& rspec_;
  const SpecRun& original_;
  std::map<std::string, Source> sources_;
  Mutants mutants_;
  std::optional<MutantPlan> plan_;  // by the index of an example
  FileOverlay switches_;
  Strings refused_;  // as in Order
  bool has_chosen_refusals_ = false;
  Parity parity_;
};

}  // namespace regreen::speedup

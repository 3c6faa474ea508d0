#pragma once

#include "recipes/speedup/setup_index.h"
#include "recipes/speedup/spec_parity.h"

namespace regreen::speedup {

struct ComparisonResult {
  std::vector<std::unique_ptr<SpecRun>> runs;  // the first is in the defined order; violations point into them
  Violations violations;
};

// Runs changed versions of a spec and compares them with the original, example by example.
class SpecComparer {
 public:
  // Runs the original spec. Fails if it does not pass.
  static Result<SpecRun> observe_original(WarmRspec& rspec, const std::shared_ptr<const SpecFiles>& spec_files,
                                          const Order& order);

  // `original` is a run whose state was traced. Runs it again in reverse order, to learn which values vary between
  // runs.
  static Result<std::unique_ptr<SpecComparer>> open(WarmRspec& rspec, const Project& project, const SpecRun& original);

  // Runs `text` in the defined order and then in reverse. If `only` is given, runs just those examples, once. The
  // result is valid until the next call.
  Result<const ComparisonResult*> examine(const std::string& text, const Strings& only = {});

  // Runs both versions on mutants. Call after examine() has found nothing wrong with all examples.
  Result<SpecParityResult> compare_on_mutants() { return parity_.compare(*last_.runs.front()); }

  const SpecRun& original() const { return original_; }
  const SetupIndex& setup_index() const { return setup_index_; }

 private:
  SpecComparer(WarmRspec& rspec, Project project, const SpecRun& original, SpecRun reversed);

  Result<Violations> check_listing(const std::shared_ptr<const SpecFiles>& spec_files) const;
  Violations compare(const SpecRun& changed, const Order& order) const;

  WarmRspec& rspec_;
  Project project_;
  const SpecRun& original_;
  SpecRun reversed_;
  StableValues stable_values_;
  SetupIndex setup_index_;
  SpecParity parity_;
  ComparisonResult last_;
  std::optional<std::string> examined_in_full_;
};

// The error for an original spec that passed in the defined order and failed in `order`.
tl::unexpected<Error> flaky(const SpecRun& run, const Project& project, const Order& order);

}  // namespace regreen::speedup

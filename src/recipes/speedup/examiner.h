#pragma once

#include "recipes/speedup/comparison.h"
#include "recipes/speedup/warm_rspec.h"

namespace regreen::speedup {

struct Examination {
  std::vector<std::unique_ptr<Observed>> runs;  // the first is in the defined order; violations point into them
  Complaints complaints;
};

// Runs changed versions of a spec and compares them with the original, example by example.
class Examiner {
 public:
  // Runs the original spec. Fails if it does not pass.
  static Result<Observed> observe_original(WarmRspec& rspec, const std::shared_ptr<const Library>& library,
                                           const Order& order);

  // Runs the original again in reverse order, to learn which values vary between runs.
  static Result<std::unique_ptr<Examiner>> open(WarmRspec& rspec, const Project& project, const Observed& original);

  // Runs `text` in the defined order and then in reverse. If `only` is given, runs just those examples, once. The
  // result is valid until the next call.
  Result<const Examination*> examine(const std::string& text, const Strings& only = {});

  const Observed& original() const { return original_; }

 private:
  Examiner(WarmRspec& rspec, Project project, const Observed& original, Observed reversed);

  Result<Complaints> check_stubs_before_running(const std::shared_ptr<const Library>& library) const;
  Complaints compare(const Observed& changed, const Order& order) const;

  WarmRspec& rspec_;
  Project project_;
  const Observed& original_;
  Observed reversed_;
  StableValues stable_values_;
  Examination last_;
  std::optional<std::string> examined_in_full_;
};

// The error for an original spec that passed in the defined order and failed in `order`.
tl::unexpected<Error> flaky(const Observed& run, const Project& project, const Order& order);

}  // namespace regreen::speedup

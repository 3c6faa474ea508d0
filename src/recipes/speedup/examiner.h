#pragma once

#include "recipes/speedup/comparison.h"
#include "recipes/speedup/warm_rspec.h"

namespace regreen::speedup {

struct Examination {
  std::vector<std::unique_ptr<Observed>> runs;  // the first in the defined order; complaints point into them
  Complaints complaints;
};

// Holds versions of a spec against its original, example by example.
class Examiner {
 public:
  // Fails, with the cause and the remedy, for an original that is red.
  static Result<Observed> observe_original(WarmRspec& rspec, const std::shared_ptr<const Library>& library,
                                           const Order& order);

  // Runs the original once more, backwards, to learn what varies by itself.
  static Result<std::unique_ptr<Examiner>> open(WarmRspec& rspec, const Project& project, const Observed& original);

  // In the defined order and then backwards. With `only`, just those examples of the original, and just once.
  // The result is good until the next call.
  Result<const Examination*> examine(const std::string& text, const Strings& only = {});

  const Observed& original() const { return original_; }

 private:
  Examiner(WarmRspec& rspec, Project project, const Observed& original, Observed backwards);

  Result<Complaints> check_stubs_before_running(const std::shared_ptr<const Library>& library) const;
  Complaints compare(const Observed& changed, const Order& order) const;

  WarmRspec& rspec_;
  Project project_;
  const Observed& original_;
  Observed backwards_;
  Facts facts_;
  Examination last_;
  std::optional<std::string> examined_in_full_;
};

// For a run of the original that is not green, after one in the defined order was.
tl::unexpected<Error> flaky(const Observed& run, const Project& project, const Order& order);

}  // namespace regreen::speedup

#pragma once

#include "recipes/speedup/spec.h"
#include "recipes/speedup/trace.h"

namespace regreen::speedup {

// The trace of one run, with the version of the spec that ran.
struct SpecRun {
  std::shared_ptr<const SpecFiles> spec_files;
  Trace trace;

  // Null for code outside the project, and for code that does not use RSpec's standard methods.
  const Part* part_of(const Step& step) const;
  const Part* part_of(const Place& place, Role role) const;

  // The declarations of `name` that are visible in a group or an example, innermost first.
  std::vector<const Place*> declarations(std::string_view name, std::string_view within) const;

  // Outermost first.
  std::vector<const Place*> groups_around(const Example& example) const;
};

using Steps = std::vector<const Step*>;

// One example in one run, with the shared set-up that was in force.
class Execution {
 public:
  Execution(const SpecRun& run, const Example& example);

  const SpecRun& run() const { return *run_; }
  const Example& example() const { return *example_; }
  const Part* part_of(const Step& step) const { return run_->part_of(step); }

  // Shared steps come first.
  const Steps& steps() const { return steps_; }
  bool shares(const Step& step) const { return step.id < first_own_id_; }

  // Each of these may be null.
  const Step* step(int id) const;
  const Step* body() const;
  const Step* let(std::string_view name) const;  // the step of the innermost declaration
  const Use* use(std::string_view name) const;

  // The lets that the example used, directly or through other lets and hooks.
  Steps used_lets() const;

  // A table that is written to after `let` has loaded an association from it. A reload or a refind would hide that the
  // association is stale. Empty if there is none.
  std::string table_behind_loaded_association(const Step& let) const;

  // The step of this execution that corresponds to `step` of `other`.
  const Step* counterpart(const Step& step, const Execution& other) const;

 private:
  const SpecRun* run_;
  const Example* example_;
  Steps steps_;
  int first_own_id_ = 0;
};

}  // namespace regreen::speedup

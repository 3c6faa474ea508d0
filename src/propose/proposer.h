#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "base/result.h"
#include "judge/task_context.h"
#include "judge/verdict.h"

namespace regreen {

// Suggests changes, and has no say in whether they are kept.
class Proposer {
 public:
  virtual ~Proposer() = default;

  virtual std::string_view name() const = 0;

  // Returns a whole change from the baseline, or nothing once the proposer has stopped. `last` is the previous attempt.
  virtual Result<std::optional<ChangeSet>> next(const Attempt& best, const Attempt& last) = 0;

  // If false, other tasks may use the workspace while next() runs.
  virtual bool uses_workspace() const { return true; }

  virtual Finding stop_reason() const = 0;

  // Adds to each remaining finding why this proposer could not resolve it.
  virtual void explain(Findings& /*remaining*/) const {}
};

}  // namespace regreen

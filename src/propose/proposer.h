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

  // A whole change, from the baseline. `last` is what became of the one before. Gives nothing once it has stopped.
  virtual Result<std::optional<ChangeSet>> next(const Attempt& best, const Attempt& last) = 0;

  // If not, other tasks may have it while this one thinks.
  virtual bool uses_workspace() const { return true; }

  virtual Finding stop_reason() const = 0;

  // Adds to the work that remains why this proposer could not do it.
  virtual void explain(Findings& /*remaining*/) const {}
};

}  // namespace regreen

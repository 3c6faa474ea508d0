#include "engine/circuit_breaker.h"

#include <fmt/core.h>

#include "base/text.h"

namespace regreen {

bool was_stopped(const TaskEnded& ended) {
  return ended.status != Status::review && std::ranges::any_of(ended.reasons, is_stop_reason);
}

void CircuitBreaker::record(Outcome outcome) {
  const std::scoped_lock guard(mutex_);
  const bool has_failed = options_.counts_only_errors ? outcome == Outcome::error : outcome != Outcome::progress;
  failures_in_a_row_ = has_failed ? failures_in_a_row_ + 1 : 0;
  successes_ += outcome == Outcome::progress ? 1 : 0;
  const int limit = options_.max_failures.value_or(kDefaultFailures * (options_.is_free ? 1 + successes_ : 1));
  if (reason_ || limit == 0 || failures_in_a_row_ < limit) return;
  reason_ = {kBudgetCheck,
             fmt::format("{} in a row {}. `regreen resume` goes on with the rest, and --max-failures changes "
                         "this limit.",
                         count_of(failures_in_a_row_, "task"),
                         options_.counts_only_errors ? "ended in an error" : "made requests and no progress")};
}

void CircuitBreaker::trip(Finding reason) {
  const std::scoped_lock guard(mutex_);
  if (!reason_) reason_ = std::move(reason);
}

std::optional<Finding> CircuitBreaker::reason_to_stop() const {
  const std::scoped_lock guard(mutex_);
  return reason_;
}

}  // namespace regreen

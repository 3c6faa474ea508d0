#pragma once

#include <mutex>
#include <optional>

#include "journal/events.h"

namespace regreen {

// The check ids of the reasons that stop a task without saying anything about its change.
constexpr const char* kBudgetCheck = "budget";
constexpr const char* kEnvironmentCheck = "environment";

inline bool is_stop_reason(const Finding& reason) {
  return reason.check == kBudgetCheck || reason.check == kEnvironmentCheck;
}

// Whether a cap or an outage ended the task before its final verdict.
bool was_stopped(const TaskEnded& ended);

// Decides when no more tasks go to a model or an agent: after a cap, an outage, or too many failures in a row.
// Threads may share it.
class CircuitBreaker {
 public:
  static constexpr int kDefaultFailures = 5;

  struct Options {
    std::optional<int> max_failures;  // in a row; 0 for no limit
    bool is_free = false;             // if requests are free, each success raises the default limit
    bool counts_only_errors = false;  // for an evaluation, which must go on after tasks that make no progress
  };

  explicit CircuitBreaker(Options options) : options_(options) {}

  // The outcome of a task that made requests.
  enum class Outcome { progress, no_progress, error };
  void record(Outcome outcome);

  // Only the first reason is kept.
  void trip(Finding reason);

  std::optional<Finding> reason_to_stop() const;

 private:
  Options options_;
  mutable std::mutex mutex_;
  int successes_ = 0;
  int failures_in_a_row_ = 0;
  std::optional<Finding> reason_;
};

}  // namespace regreen

#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>

#include "model/model.h"

namespace regreen {

struct Caps {
  // These count all that a run has spent, before a resume too.
  std::optional<int> requests;
  std::optional<double> cost_usd;

  // The default caps count from zero in each command, so that `resume` can go on after a stop.
  bool default_for_known_prices = true;
  bool default_for_unknown_prices = true;  // for agents too

  int jobs = 1;
};

// What a run has spent, against its caps. Several jobs and models may share it. A refusal is an ErrorKind::capped.
class Spending {
 public:
  explicit Spending(Caps caps, const Usage& earlier = {})
      : caps_(caps), requests_(earlier.requests), earlier_usd_(earlier.cost_usd.value_or(0)) {}

  Result<> count_request();
  Result<> count_agent_run();

  struct Estimate {
    double input_usd = 0;  // at most
    double usd_per_output_token = 0;
    std::int64_t most_output_tokens = 0;
    bool has_known_price = true;
  };

  struct Reservation {
    double usd = 0;
    std::optional<std::int64_t> output_limit;  // nothing where no cap depends on the reply's length
  };

  // Reserves the most that one try at a request can cost. Each reservation must be settled.
  Result<Reservation> reserve(const Estimate& estimate);
  void settle(const Reservation& reservation, double spent_usd);

 private:
  Caps caps_;
  std::mutex mutex_;
  std::condition_variable settled_;
  int requests_;
  int agent_runs_ = 0;
  int reservations_ = 0;
  double earlier_usd_;
  double spent_usd_ = 0;
  double reserved_usd_ = 0;
};

}  // namespace regreen

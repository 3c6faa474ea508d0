#include "engine/spending.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.h"

namespace regreen {
namespace {

constexpr double kDefaultCostUsd = 5;
constexpr int kDefaultAgentRuns = 50;

constexpr double kShortestUsefulReply = 256;
constexpr double kLongReply = 16'000;

tl::unexpected<Error> default_cap_reached(bool has_known_price) {
  return fail(ErrorKind::capped,
              "Another request could go over the default cap of ${}{}. `regreen resume` goes on with as much again, "
              "and {} sets a cap of your own.",
              kDefaultCostUsd, has_known_price ? "" : ", at the high price assumed for an unlisted model",
              has_known_price ? "--max-cost" : "--max-requests, or --max-cost with --price,");
}

}  // namespace

Result<> Spending::count_request() {
  const std::scoped_lock guard(mutex_);
  if (caps_.requests && requests_ >= *caps_.requests) {
    return fail(ErrorKind::capped,
                "The cap of {} was reached. `regreen resume --max-requests N` goes on with a higher cap.",
                count_of(*caps_.requests, "request"));
  }
  ++requests_;
  return {};
}

Result<> Spending::count_agent_run() {
  TRY(count_request());
  const std::scoped_lock guard(mutex_);
  if (!caps_.default_for_unknown_prices || agent_runs_++ < kDefaultAgentRuns) return {};
  return fail(ErrorKind::capped,
              "The default cap of {} runs of an agent was reached. `regreen resume` goes on with as many again, and "
              "--max-requests sets a cap of your own.",
              kDefaultAgentRuns);
}

Result<Spending::Reservation> Spending::reserve(const Estimate& estimate) {
  constexpr double kNoCap = std::numeric_limits<double>::infinity();
  const bool has_default = estimate.has_known_price ? caps_.default_for_known_prices : caps_.default_for_unknown_prices;
  const double given_usd = caps_.cost_usd.value_or(kNoCap) - earlier_usd_;
  const double cap_usd = std::min(given_usd, has_default ? kDefaultCostUsd : kNoCap);
  const double rate = estimate.usd_per_output_token;
  const auto most = static_cast<double>(estimate.most_output_tokens);
  const auto tokens_for = [&](double usd) {
    if (usd < estimate.input_usd) return 0.0;
    return rate > 0 ? std::min(most, std::floor((usd - estimate.input_usd) / rate)) : most;
  };

  std::unique_lock guard(mutex_);
  Reservation reservation;
  if (std::isfinite(cap_usd) && estimate.input_usd + rate > 0) {
    // A job takes only its share of what is left, so that the others need not wait for it.
    const auto wanted = [&] {
      return std::max(std::min(most, kLongReply), tokens_for((cap_usd - spent_usd_) / caps_.jobs));
    };
    const auto affordable = [&] { return tokens_for(cap_usd - spent_usd_ - reserved_usd_); };
    // Requests in flight will release most of what they have reserved.
    settled_.wait(guard, [&] { return reservations_ == 0 || affordable() >= wanted(); });
    const double tokens = std::min(wanted(), affordable());
    if (tokens < std::min(most, kShortestUsefulReply)) {
      if (cap_usd < given_usd) return default_cap_reached(estimate.has_known_price);
      return fail(ErrorKind::capped,
                  "Another request could go over the cap of ${}. `regreen resume --max-cost USD` goes on with a higher "
                  "cap.",
                  *caps_.cost_usd);
    }
    reservation.usd = estimate.input_usd + tokens * rate;
    if (rate > 0) reservation.output_limit = static_cast<std::int64_t>(tokens);
  }
  ++reservations_;
  reserved_usd_ += reservation.usd;
  return reservation;
}

void Spending::settle(const Reservation& reservation, double spent_usd) {
  const std::scoped_lock guard(mutex_);
  reserved_usd_ = --reservations_ == 0 ? 0 : reserved_usd_ - reservation.usd;
  spent_usd_ += spent_usd;
  settled_.notify_all();
}

}  // namespace regreen

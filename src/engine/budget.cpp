#include "engine/budget.h"

#include <algorithm>

#include "base/text.h"
#include "journal/events.h"

namespace regreen {
namespace {

constexpr double kMillion = 1e6;
constexpr double kShortestUsefulReply = 256;
constexpr double kLongestReply = 64'000;

// Code takes three to four bytes a token, so this errs high.
std::int64_t input_tokens_at_most(const Request& request) {
  constexpr std::size_t kFraming = 50;
  std::size_t bytes = request.system.size();
  for (const auto& tool : request.tools) bytes += kFraming + tool.description.size() + tool.schema.size();
  for (const auto& turn : request.turns) {
    std::visit(Overloaded{[&](const UserTurn& user) {
                            bytes += kFraming + user.text.size();
                            for (const auto& result : user.results) bytes += kFraming + result.text.size();
                          },
                          [&](const Reply& reply) {
                            bytes += kFraming + std::max(reply.text.size(), reply.native.size());
                            for (const auto& call : reply.calls) bytes += kFraming + call.arguments.size();
                          }},
               turn);
  }
  return static_cast<std::int64_t>(bytes * 2 / 5);
}

double cost_of_input(const Request& request, const Price& rates) {
  return static_cast<double>(input_tokens_at_most(request)) * std::max(rates.input, rates.cache_write) / kMillion;
}

}  // namespace

Result<Reply> Budget::ask(const Request& request) {
  const Price rates = price(input_tokens_at_most(request)).value_or(Price());
  Request limited = request;
  const double reserved = TRY(purse_.reserve(limited, rates));
  Result<Reply> reply = model_->ask(limited);
  // Where the cost is not reported, the worst case stands. A request that has failed for good has at most been read.
  purse_.settle(reserved, reply ? reply->usage.cost_usd.value_or(reserved) : cost_of_input(request, rates));
  return reply;
}

void Purse::settle(double reserved_usd, double spent_usd) {
  const std::scoped_lock guard(mutex_);
  --under_way_;
  committed_usd_ += spent_usd - reserved_usd;
  answered_.notify_all();
}

Result<> Purse::check_requests() const {
  if (!caps_.requests || requests_ < *caps_.requests) return {};
  return fail(Fault::capped, "The cap of {} was reached.", count_of(*caps_.requests, "request"));
}

Result<> Purse::count_request() {
  const std::scoped_lock guard(mutex_);
  return check_requests().map([&] { ++requests_; });
}

Result<double> Purse::reserve(Request& request, const Price& rates) {
  std::unique_lock guard(mutex_);
  double most = 0;
  if (caps_.cost_usd) {
    const double input_usd = cost_of_input(request, rates);
    // Requests under way will give back most of what is set aside for them.
    const double worst_usd = input_usd + kLongestReply * rates.output / kMillion;
    answered_.wait(guard, [&] { return under_way_ == 0 || committed_usd_ + worst_usd <= *caps_.cost_usd; });
    const double left_usd = *caps_.cost_usd - committed_usd_ - input_usd;
    const double output_tokens =
        rates.output > 0 ? std::min(kLongestReply, left_usd / rates.output * kMillion) : kLongestReply;
    if (left_usd < 0 || output_tokens < kShortestUsefulReply) {
      return fail(Fault::capped, "Another request could go over the cap of ${}.", *caps_.cost_usd);
    }
    if (output_tokens < kLongestReply) request.max_output_tokens = static_cast<std::int64_t>(output_tokens);
    most = input_usd + output_tokens * rates.output / kMillion;
  }
  TRY(check_requests());
  ++requests_;
  ++under_way_;
  committed_usd_ += most;
  return most;
}

}  // namespace regreen

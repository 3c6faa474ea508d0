#include "engine/budget.h"

#include <algorithm>

#include "journal/events.h"
#include "model/prices.h"

namespace regreen {
namespace {

// What the default cap assumes for a hosted model that is not listed: the rates of the most expensive models in common
// use.
constexpr Price kAssumedPrice{.input = 10, .cache_write = 12.5, .cache_read = 1, .output = 50};

// No token is shorter than a byte, and dense text comes close to that. For the part of the conversation that the
// service has already counted, its count is used.
std::int64_t input_tokens_at_most(const Request& request) {
  constexpr std::size_t kFraming = 50;
  std::size_t tokens = request.system.size();
  for (const auto& tool : request.tools) tokens += kFraming + tool.description.size() + tool.schema.size();
  for (const auto& turn : request.turns) {
    std::visit(Overloaded{[&](const UserTurn& user) {
                            tokens += kFraming + user.text.size();
                            for (const auto& result : user.results) tokens += kFraming + result.text.size();
                          },
                          [&](const Reply& reply) {
                            std::size_t bytes = reply.text.size();
                            for (const auto& call : reply.calls) bytes += kFraming + call.arguments.size();
                            tokens += kFraming + std::max(bytes, reply.native.size());
                            // A reply with no native form may have been counted by another model.
                            if (reply.usage.input_tokens > 0 && !reply.native.empty()) {
                              tokens = kFraming * (1 + reply.calls.size()) +
                                       static_cast<std::size_t>(reply.usage.input_tokens + reply.usage.output_tokens);
                            }
                          }},
               turn);
  }
  return static_cast<std::int64_t>(tokens);
}

class RequestMeter final : public Meter {
 public:
  RequestMeter(Spending& spending, const Model& model, std::int64_t input_tokens)
      : spending_(spending),
        input_tokens_(input_tokens),
        known_(model.price(input_tokens)),
        rates_(known_.value_or(model.is_hosted() ? kAssumedPrice : Price())) {}
  RequestMeter(const RequestMeter&) = delete;

  // After an exception, other jobs would wait for the reservation forever.
  ~RequestMeter() override { settle(std::nullopt); }

  Result<std::optional<std::int64_t>> reserve(std::int64_t most_tokens) override {
    constexpr double kMillion = 1e6;
    const double input_usd = static_cast<double>(input_tokens_) * std::max(rates_.input, rates_.cache_write) / kMillion;
    reservation_ = TRY(spending_.reserve({input_usd, rates_.output / kMillion, most_tokens, known_.has_value()}));
    return reservation_->output_limit;
  }

  void settle(const std::optional<Usage>& usage) override {
    if (!reservation_) return;
    // If no usage was reported, charge the worst case.
    spending_.settle(*reservation_, (usage ? cost_of(*usage) : std::nullopt).value_or(reservation_->usd));
    reservation_.reset();
  }

 private:
  std::optional<double> cost_of(const Usage& usage) const {
    return usage_of({usage.input_tokens, usage.cached_tokens, 0, usage.output_tokens, usage.cost_usd}, rates_).cost_usd;
  }

  Spending& spending_;
  std::int64_t input_tokens_;
  std::optional<Price> known_;
  Price rates_;
  std::optional<Spending::Reservation> reservation_;
};

}  // namespace

bool is_free(const Model& model) {
  const std::optional<Price> price = model.price(0);
  return price ? price->input + price->output == 0 : !model.is_hosted();
}

Result<> Budget::count_request() {
  Result<> counted = spending_.count_agent_run();
  if (!counted) trip_on(counted.error());
  return counted;
}

ReplyResult Budget::ask(const Request& request) {
  RequestMeter meter(spending_, *model_, input_tokens_at_most(request));
  Request metered = request;
  metered.meter = &meter;
  const Result<> counted = spending_.count_request();
  ReplyResult reply = counted ? model_->ask(metered) : tl::unexpected(counted.error());
  if (!reply) trip_on(reply.error());
  return reply;
}

void Budget::trip_on(const ModelError& error) {
  if (error.kind == ErrorKind::capped) breaker_.trip({kBudgetCheck, error.message});
  if (error.is_outage) {
    breaker_.trip({kEnvironmentCheck,
                   "The model is not available, so no more requests were sent. `regreen resume` goes on once "
                   "that is fixed.\n" +
                       error.message});
  }
}

}  // namespace regreen

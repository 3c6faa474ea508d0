#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>

#include "model/model.h"

namespace regreen {

struct Caps {
  std::optional<int> requests;
  std::optional<double> cost_usd;
};

// What may still be spent. Several models may draw on one.
class Purse {
 public:
  explicit Purse(Caps caps, const Usage& spent = {})
      : caps_(caps), requests_(spent.requests), committed_usd_(spent.cost_usd.value_or(0)) {}

  Result<> count_request();

  // Limits the reply to what is left, and sets aside the most that the request can cost.
  Result<double> reserve(Request& request, const Price& rates);
  void settle(double reserved_usd, double spent_usd);

 private:
  Result<> check_requests() const;

  Caps caps_;
  std::mutex mutex_;
  std::condition_variable answered_;
  int under_way_ = 0;
  int requests_;
  double committed_usd_;  // spent, or set aside for a request under way
};

// A model that refuses, with Fault::capped, any request that could take a run over its caps.
class Budget final : public Model {
 public:
  // With no model, it only counts.
  Budget(Model* model, Purse& purse) : model_(model), purse_(purse) {}

  bool has_model() const { return model_ != nullptr; }

  // For one that someone else makes.
  Result<> count_request() { return purse_.count_request(); }

  Result<Reply> ask(const Request& request) override;
  std::optional<Price> price(std::int64_t input_tokens) const override { return model_->price(input_tokens); }

 private:
  Model* model_;
  Purse& purse_;
};

}  // namespace regreen

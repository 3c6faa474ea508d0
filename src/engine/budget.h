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

// A model that refuses, with Fault::capped, any request that could take a run over its caps.
class Budget final : public Model {
 public:
  // With no model, it only counts.
  Budget(Model* model, Caps caps, const Usage& spent = {})
      : model_(model), caps_(caps), requests_(spent.requests), committed_usd_(spent.cost_usd.value_or(0)) {}

  bool has_model() const { return model_ != nullptr; }

  // For one that someone else makes.
  Result<> count_request();

  Result<Reply> ask(const Request& request) override;
  std::optional<Price> price(std::int64_t input_tokens) const override { return model_->price(input_tokens); }

 private:
  // Limits the reply to what is left, and sets aside the most that the request can cost.
  Result<double> reserve(Request& request);
  Result<> check_requests() const;
  double cost_of_input(const Request& request) const;

  Model* model_;
  Caps caps_;
  std::mutex mutex_;
  std::condition_variable answered_;
  int under_way_ = 0;
  int requests_;
  double committed_usd_;  // spent, or set aside for a request under way
};

}  // namespace regreen

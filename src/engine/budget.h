#pragma once

#include "engine/circuit_breaker.h"
#include "engine/spending.h"
#include "model/model.h"

namespace regreen {

// Whether requests to `model` are known to be free.
bool is_free(const Model& model);

// A model that refuses, with ErrorKind::capped, any request that could take a run over its caps. A refusal or an outage
// trips the circuit breaker.
class Budget final : public Model {
 public:
  // With no model, it only counts an agent's runs.
  Budget(Model* model, Spending& spending, CircuitBreaker& breaker)
      : model_(model), spending_(spending), breaker_(breaker) {}

  bool has_model() const { return model_ != nullptr; }
  CircuitBreaker& breaker() { return breaker_; }

  // Counts a run of an external agent.
  Result<> count_request();

  ReplyResult ask(const Request& request) override;
  std::optional<Price> price(std::int64_t input_tokens) const override { return model_->price(input_tokens); }

 private:
  void trip_on(const ModelError& error);

  Model* model_;
  Spending& spending_;
  CircuitBreaker& breaker_;
};

}  // namespace regreen

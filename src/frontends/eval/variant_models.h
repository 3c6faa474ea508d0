#pragma once

#include "app/models.h"
#include "engine/circuit_breaker.h"
#include "frontends/eval/plan.h"

namespace regreen::eval {

// The models of an evaluation's variants, under one budget. Threads may share it.
class VariantModels {
 public:
  VariantModels(const app::Invocation& evaluation, const Usage& spent, Notify on_notice)
      : evaluation_(evaluation), spending_(app::caps_of(evaluation), spent), on_notice_(std::move(on_notice)) {}

  Spending& spending() { return spending_; }
  CircuitBreaker& breaker_of(const Variant& variant);

  // Trials share a model, so that a rate limit slows them together. Each trial plays a replay from its start.
  Result<std::shared_ptr<Model>> model_of(const Trial& trial);

 private:
  bool uses_base_url(const std::string& model) const;

  const app::Invocation& evaluation_;
  Spending spending_;
  Notify on_notice_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Model>> models_;
  std::map<std::string, CircuitBreaker> breakers_;  // by variant
};

}  // namespace regreen::eval

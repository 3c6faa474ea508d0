#pragma once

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
  Budget(Model& model, Caps caps) : model_(model), caps_(caps) {}

  Result<Reply> ask(const Request& request) override;
  std::optional<Price> price(std::int64_t input_tokens) const override { return model_.price(input_tokens); }

 private:
  // Limits the reply to what is left, and sets aside the most that the request can cost.
  Result<double> reserve(Request& request);

  Model& model_;
  Caps caps_;
  std::mutex mutex_;
  int requests_ = 0;
  double committed_usd_ = 0;  // spent, or set aside for a request under way
};

}  // namespace regreen

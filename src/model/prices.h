#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/model.h"

namespace regreen {

// What a service says that one request took.
struct Consumption {
  std::int64_t input = 0;  // includes both of the next two
  std::int64_t cache_read = 0;
  std::int64_t cache_write = 0;
  std::int64_t output = 0;
  std::optional<double> charged_usd;
};

// From assets/prices.json. A vendor before the name is ignored, and so is a date after it that has no price of its own.
// `day` is YYYY-MM-DD, or empty for today.
std::optional<Price> listed_price(std::string_view model, std::int64_t input_tokens, std::string day = "");

// The cost is unknown without a price, and where the service reported no tokens.
Usage usage_of(const Consumption& consumption, const std::optional<Price>& price);

}  // namespace regreen

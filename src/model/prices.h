#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/model.h"

namespace regreen {

// The tokens and cost that a service reports for one request.
struct ReportedUsage {
  std::int64_t input = 0;  // includes cache_read and cache_write
  std::int64_t cache_read = 0;
  std::int64_t cache_write = 0;
  std::int64_t output = 0;
  std::optional<double> charged_usd;
};

// From assets/prices.json. Ignores a vendor prefix, and ignores a date suffix unless the dated model has its own price.
// `day` is YYYY-MM-DD, or empty for today.
std::optional<Price> listed_price(std::string_view model, std::int64_t input_tokens, std::string day = "");

// The cost is unknown if there is no price, or if the service reported no tokens.
Usage usage_of(const ReportedUsage& reported_usage, const std::optional<Price>& price);

}  // namespace regreen

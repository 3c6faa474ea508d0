#include "model/prices.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/assets.h"
#include "base/text.h"
#include "model/wire_json.h"

namespace regreen {
namespace {

// OpenRouter writes claude-opus-5-6 as anthropic/claude-opus-5.6.
std::string plain_name(std::string_view model) {
  static const RE2 vendor_or_date(R"(^.*/|-\d{4}-?\d\d-?\d\d$)");
  std::string name(model);
  RE2::GlobalReplace(&name, vendor_or_date, "");
  return replace_all(name, ".", "-");
}

}  // namespace

std::optional<Price> listed_price(std::string_view model, std::int64_t input_tokens) {
  static const WireJson rows = parse_wire(asset("prices.json"));
  const std::string name = plain_name(model);
  std::optional<Price> price;
  // A model's rows are in rising order, so the last that applies is its price.
  for (const WireView row : WireView(rows).items()) {
    if (plain_name(row["model"].text()) != name || input_tokens <= row["above"].count().value_or(-1)) continue;
    const auto rate = [&](const char* kind) { return row[kind].number().value_or(*row["input"].number()); };
    price = {rate("input"), rate("cache_write"), rate("cache_read"), rate("output")};
  }
  return price;
}

Usage usage_of(const Consumption& consumption, const std::optional<Price>& price) {
  const auto& [input, cache_read, cache_write, output, charged_usd] = consumption;
  Usage usage{.input_tokens = input, .cached_tokens = cache_read, .output_tokens = output, .cost_usd = charged_usd};
  if (!charged_usd && price && input > 0) {
    const auto millions = [](std::int64_t tokens) { return static_cast<double>(tokens) / 1e6; };
    const std::int64_t uncached = std::max<std::int64_t>(0, input - cache_read - cache_write);
    usage.cost_usd = millions(uncached) * price->input + millions(cache_read) * price->cache_read +
                     millions(cache_write) * price->cache_write + millions(output) * price->output;
  }
  return usage;
}

}  // namespace regreen

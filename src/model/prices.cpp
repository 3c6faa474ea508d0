#include "model/prices.h"

#include <fmt/chrono.h>
#include <algorithm>
#include <ctime>

#include "base/assets.h"
#include "base/regex.h"
#include "base/text.h"
#include "model/wire_json.h"

namespace regreen {
namespace {

// OpenRouter writes claude-opus-5-6 as anthropic/claude-opus-5.6.
std::string plain_name(std::string_view model) { return replace_all(model.substr(model.rfind('/') + 1), ".", "-"); }

const WireJson* rows_of(std::string_view model) {
  static const WireJson table = parse_wire(asset("prices.json"));
  static const Regex date(R"(-\d{4}-?\d\d-?\d\d$)");
  std::string name = plain_name(model);
  do {
    for (const auto& [listed, rows] : table.items()) {
      if (plain_name(listed) == name) return &rows;
    }
  } while (date.replace_first(name, ""));
  return nullptr;
}

}  // namespace

std::optional<Price> listed_price(std::string_view model, std::int64_t input_tokens, std::string day) {
  const WireJson* rows = rows_of(model);
  if (rows == nullptr) return std::nullopt;
  if (day.empty()) day = fmt::format("{:%F}", fmt::gmtime(std::time(nullptr)));
  std::optional<Price> price;
  // Rows are in rising order of date and size, so the last that applies is the price.
  for (const WireView row : WireView(*rows).items()) {
    if (input_tokens <= row["above"].count().value_or(-1) || day < row["from"].text()) continue;
    const auto rate = [&](const char* kind) { return row[kind].number().value_or(*row["input"].number()); };
    price = {rate("input"), rate("cache_write"), rate("cache_read"), rate("output")};
  }
  return price;
}

Usage usage_of(const ReportedUsage& reported_usage, const std::optional<Price>& price) {
  const auto& [input, cache_read, cache_write, output, charged_usd] = reported_usage;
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

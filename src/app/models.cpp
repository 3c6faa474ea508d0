#include "app/models.h"

#include <cmath>

#include "base/regex.h"

namespace regreen::app {
namespace {

Result<std::optional<Price>> parse_price(const std::string& text) {
  if (text.empty()) return std::nullopt;
  double input = 0;
  double output = 0;
  if (!Regex(R"(([\d.]+), *([\d.]+))").matches(text, &input, &output))
    return fail(ErrorKind::usage, "--price needs two amounts, such as 3,15, not '{}'", text);
  return Price{input, input, input, output};
}

}  // namespace

bool has_provider(const std::string& model) { return model != kNoModel && !model.starts_with(kReplayPrefix); }

std::string provider_of(const std::string& model) { return model.substr(0, model.find('/')); }

std::string model_name(const Invocation& invocation) {
  const std::string chosen = invocation.options.model.value_or("");
  return chosen.empty() ? default_model() : chosen;
}

Result<std::unique_ptr<Model>> model_for(const Invocation& invocation, const Notify& on_notice) {
  const Options& options = invocation.options;
  const std::string name = model_name(invocation);
  const bool has_cost_cap = options.max_cost && std::isfinite(*options.max_cost);
  if (invocation.has_agent() && has_cost_cap) {
    return fail(
        ErrorKind::usage,
        "--max-cost cannot hold, since an agent's spending is not known; give --max-cost none, and cap its runs "
        "with --max-requests");
  }
  if (name == kNoModel || invocation.has_agent()) return nullptr;
  const auto price = TRY(parse_price(options.price.value_or("")));
  auto model = TRY(open_model({.name = name,
                               .base_url = options.base_url.value_or(""),
                               .price = price,
                               .on_notice = on_notice,
                               .base_url_is_untrusted = includes(invocation.untrusted, &Options::base_url),
                               .price_is_untrusted = includes(invocation.untrusted, &Options::price)}));
  if (has_cost_cap && !model->price(0)) {
    return fail(ErrorKind::usage,
                "--max-cost cannot hold, since the price of {} is not known; give --price (0,0 if it is free), or "
                "--max-cost none and --max-requests",
                name);
  }
  return model;
}

Caps caps_of(const Invocation& invocation) {
  const Options& options = invocation.options;
  // An untrusted project's caps hold, but do not lift the default caps.
  const bool sets_cost = options.max_cost && !includes(invocation.untrusted, &Options::max_cost);
  const bool sets_requests = options.max_requests && !includes(invocation.untrusted, &Options::max_requests);
  return {.requests = options.max_requests,
          .cost_usd = options.max_cost,
          .default_for_known_prices = !sets_cost,
          .default_for_unknown_prices = !sets_cost && !sets_requests,
          .jobs = options.jobs.value_or(1)};
}

}  // namespace regreen::app

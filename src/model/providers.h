#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/clock.h"
#include "base/text.h"
#include "model/model.h"

namespace regreen {

struct ModelOptions {
  std::string name;            // PROVIDER/NAME, or replay/FILE
  std::string base_url;        // empty for the provider's variable, or else its usual address
  std::optional<Price> price;  // overrides the listed price
  Seconds stall_limit{300};    // for a stream that has gone silent
  Seconds first_retry_wait{0.5};
  std::function<void(const std::string&)> on_notice;  // receives a message for the user on each retry

  // For values from a project's regreen.toml that the user has not marked as trusted.
  bool base_url_is_untrusted = false;  // if so, no API key is sent to that address
  bool price_is_untrusted = false;     // must not understate what the user pays
};

// Sends nothing. A bad name or address is a usage error, and a missing key is an environment error.
Result<std::unique_ptr<Model>> open_model(const ModelOptions& options);

// The model for the first provider whose key is set, or "none".
std::string default_model();

// The main key variable of the provider of `model`. For "", the first provider's variable.
std::string key_variable_for(const std::string& model);

// The key variables that select a default model when set.
Strings default_model_key_variables();

// Every variable that may contain a provider's key.
Strings key_variables();

// The values in ANTHROPIC_CUSTOM_HEADERS that may be credentials.
Strings custom_header_secrets();

}  // namespace regreen

#pragma once

#include <memory>

#include "app/invocation.h"
#include "engine/spending.h"
#include "model/providers.h"
#include "recipes/options.h"

namespace regreen::app {

constexpr const char* kNoModel = "none";
constexpr std::string_view kReplayPrefix = "replay/";

// False for `none` and for a replay, which call no server.
bool has_provider(const std::string& model);
std::string provider_of(const std::string& model);

// The model that was chosen, or else the default.
std::string model_name(const Invocation& invocation);

// Null if the model is `none`, or if an agent proposes the changes.
Result<std::unique_ptr<Model>> model_for(const Invocation& invocation, const Notify& on_notice);

Caps caps_of(const Invocation& invocation);

}  // namespace regreen::app

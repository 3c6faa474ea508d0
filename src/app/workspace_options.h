#pragma once

#include "app/invocation.h"

namespace regreen::app {

// Where the GitHub Action puts its `api-key` input.
constexpr const char* kActionKeyVariable = "REGREEN_ACTION_KEY";

// The variables that hold a provider's key or a GitHub token.
Strings secret_variables();

// The variables that tests do not get without --pass-env.
Strings hidden_variables();

WorkspaceOptions workspace_options(const Invocation& invocation);

}  // namespace regreen::app

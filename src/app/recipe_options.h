#pragma once

#include "app/invocation.h"
#include "recipes/options.h"

namespace regreen::app {

// The command that was given, or else the project's usual one.
Result<std::string> test_command(const Invocation& invocation);

// Fails if git cannot list or compare the files at the request's paths.
Result<> check_paths(const Invocation& invocation);

Result<RecipeOptions> recipe_options(const Invocation& invocation);

}  // namespace regreen::app

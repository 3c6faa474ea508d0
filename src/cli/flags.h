#pragma once

#include "cli/invocation.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace regreen {

// Gives `app` every command and flag, each bound to its field of `to`.
void describe_commands(CLI::App& app, Invocation& to);

}  // namespace regreen

#pragma once

#include "frontends/cli/command_line.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace regreen::cli {

// Gives `parser` every command and flag, each bound to its field of `to`.
void describe_commands(CLI::App& parser, CommandLine& to);

}  // namespace regreen::cli

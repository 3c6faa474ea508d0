#pragma once

// Journals, shard results and evaluation cases store a request as the words of a command line.

#include "app/request.h"

namespace regreen::app {

// The command, its operands, and then each option as --name or --name=value.
Strings encode_request(const Request& request);

// Also reads `--name value`, since people write the cases of an evaluation.
Result<Request> decode_request(const Strings& words);

// The first words of the stored requests that propose changes.
Strings solving_commands();

}  // namespace regreen::app

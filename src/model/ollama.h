#pragma once

#include <cstdint>
#include <string>

#include "model/model.h"

namespace regreen {

// The address that a value of OLLAMA_HOST stands for, which may lack a scheme and a port.
std::string ollama_address(const std::string& host);

// Ollama drops what does not fit its context, the task first, and answers as if all were well. Only the number of
// tokens that it read gives that away.
bool ollama_truncated(const Request& request, std::int64_t tokens_read);

}  // namespace regreen

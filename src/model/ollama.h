#pragma once

#include <cstdint>
#include <string>

#include "model/model.h"

namespace regreen {

// The URL for a value of OLLAMA_HOST, which may lack a scheme and a port.
std::string ollama_address(const std::string& host);

// Ollama silently truncates a prompt that exceeds its context, dropping the task first. The only sign is the number of
// tokens that Ollama reports having read.
bool ollama_truncated(const Request& request, std::int64_t tokens_read);

}  // namespace regreen

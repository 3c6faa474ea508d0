#pragma once

#include <string>
#include <string_view>

#include "base/json.h"

namespace regreen {

constexpr std::string_view kMask = "[hidden]";

// Whether masking `value` would leave ordinary text alone. Local servers take any word as a key, such as "ollama".
bool is_maskable(std::string_view value);

// From now on `value` is masked by redact() and printable(). Call it before any thread starts.
void register_secret(std::string_view value);

// Masks the registered secrets, and the passwords in URLs.
std::string redact(std::string_view text);

// The same for each string in `value`. Names, statuses and file contents that regreen reads back stay intact.
Json redact_json(Json value);

}  // namespace regreen

#pragma once

#include <string>
#include <string_view>

#include "base/json.h"

namespace regreen {

constexpr std::string_view kMask = "[hidden]";

// Whether `value` is distinctive enough to mask without damaging ordinary text. Local servers accept any word as a key,
// such as "ollama".
bool is_maskable(std::string_view value);

// From now on `value` is masked by redact() and printable(). Call this before any thread starts.
void register_secret(std::string_view value);

// Masks the registered secrets, and the passwords in URLs.
std::string redact(std::string_view text);

// Applies redact() to each string in `value`, except the names and statuses that regreen reads back. In a diff, only
// registered secrets are masked.
Json redact_json(Json value);

}  // namespace regreen

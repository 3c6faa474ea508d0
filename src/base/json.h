#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace regreen {

using Json = nlohmann::json;

// Bytes that are not UTF-8 become U+FFFD.
std::string to_text(const Json& value, int indent = -1);

// Text that is not JSON, or that nests too deeply, gives a value for which is_discarded() holds.
Json parse_json(std::string_view text);

// Copying and printing a value recurse, so a deeply nested value would overflow the stack.
bool nests_too_deeply(std::string_view text);

}  // namespace regreen

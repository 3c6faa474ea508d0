#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace regreen {

using Json = nlohmann::json;

// Bytes that are not UTF-8 become U+FFFD.
inline std::string to_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

// Text that is not JSON gives a value for which is_discarded() holds.
inline Json parse_json(std::string_view text) { return Json::parse(text, nullptr, false); }

}  // namespace regreen

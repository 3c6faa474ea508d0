#pragma once

// A report comes from the tests' own process, so any field may be missing or of the wrong type.

#include "base/clock.h"
#include "base/json.h"

namespace regreen {

inline std::string text_at(const Json& object, const char* name) {
  const auto field = object.find(name);
  return field != object.end() && field->is_string() ? field->get<std::string>() : "";
}

inline Seconds seconds_at(const Json& object, const char* name) {
  const auto field = object.find(name);
  return Seconds(field != object.end() && field->is_number() ? field->get<double>() : 0);
}

inline Json list_at(const Json& object, const char* name) {
  const auto field = object.find(name);
  return field != object.end() && field->is_array() ? *field : Json::array();
}

}  // namespace regreen

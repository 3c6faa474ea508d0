#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace regreen {

// Replaces the one place where `old_text` is, give or take white space. Otherwise says where it is, or nearly is.
Result<std::string> replace_once(std::string_view text, std::string_view old_text, std::string_view new_text);

}  // namespace regreen

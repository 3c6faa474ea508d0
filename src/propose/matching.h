#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace regreen {

// Replaces the only occurrence of `old_text`, ignoring differences in white space. If there is not exactly one
// occurrence, the error points to the matches or to the closest lines.
Result<std::string> replace_once(std::string_view text, std::string_view old_text, std::string_view new_text);

}  // namespace regreen

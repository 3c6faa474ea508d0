#pragma once

#include <string_view>
#include <vector>

#include "journal/records.h"
#include "propose/draft.h"

namespace regreen {

// Parses a plain-text reply into tool calls. Fails if the end of a file in the reply is ambiguous.
Result<std::vector<ToolCall>> calls_in_text(std::string_view reply, const Draft& draft);

}  // namespace regreen

#pragma once

#include <string_view>
#include <vector>

#include "journal/records.h"
#include "propose/draft.h"

namespace regreen {

// The tool calls that a reply in plain text stands for. Fails where it is unclear where a file in it ends.
Result<std::vector<ToolCall>> calls_in_text(std::string_view reply, const Draft& draft);

}  // namespace regreen

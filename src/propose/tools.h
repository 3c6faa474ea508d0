#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/model.h"
#include "propose/draft.h"
#include "propose/seen_lines.h"

namespace regreen {

// Those that the scope has a use for.
std::vector<ToolSpec> tools_for(const Scope& scope);

struct Turn {
  std::vector<ToolResult> results;  // one for each call
  bool edited = false;
  bool asked_for_tests = false;
  std::optional<std::string> gave_up;
};

// Carries out the calls of one reply. Its edits are all made, or none is.
Turn use_tools(Draft& draft, SeenLines& seen, const std::vector<ToolCall>& calls);

}  // namespace regreen

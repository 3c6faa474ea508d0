#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/model.h"
#include "propose/draft.h"
#include "propose/seen_lines.h"

namespace regreen {

// A run of one test for a model to learn from. Nothing of it is kept.
struct DebugRun {
  struct Replacement {
    std::string path, old_text, new_text;
  };

  std::string test;                // an id or a name, or a part of either. Empty for the first failing test
  std::string snippet;             // runs at the start of the test, which then stops
  std::vector<Replacement> edits;  // to any file that the model may read
};

// Gives what the run printed.
using DebugTest = std::function<Result<std::string>(const Draft&, const DebugRun&)>;

// The tools to offer. Moving and deleting are offered only if the scope allows removals.
std::vector<ToolSpec> tools_for(const Scope& scope, bool can_debug);

// The outcome of the tool calls in one reply.
struct Turn {
  std::vector<ToolResult> results;  // a result for each call
  bool edited = false;
  bool asked_for_tests = false;
  std::optional<std::string> gave_up;  // the model's reason
};

// Carries out the calls of one reply. The edits are atomic: if any edit fails, no edit is made.
Turn use_tools(Draft& draft, SeenLines& seen, const std::vector<ToolCall>& calls, const DebugTest& debug_test = {});

}  // namespace regreen

#pragma once

// Questions about the code that one example ran.

#include "recipes/speedup/execution.h"

namespace regreen::speedup {

// The first receiver of a method chain, or of the target of an assignment.
Node root_of(Node node);

bool is_constant_or_global(const Node& node);

// Whether any call in a method chain ran SQL.
bool runs_sql(const Example& example, Node chain, const std::string& file);

// Whether an expectation reads from the let `name` as it is in memory.
bool reads_in_memory(const SpecRun& run, const Check& check, std::string_view name);

}  // namespace regreen::speedup

#pragma once

#include "recipes/enzyme/rules/rewriter.h"

namespace regreen::enzyme {

// Whether new names are added to existing import statements, or get new statements.
enum class Imports { merged, separate };

// `text` with the imports, mocks and helpers that its rewritten code needs.
std::string with_preamble(const RewriteContext& context, const std::string& text, const Needs& needs,
                          const std::string& helpers_path, Imports imports);

}  // namespace regreen::enzyme

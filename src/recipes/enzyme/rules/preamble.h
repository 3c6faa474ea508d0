#pragma once

#include "recipes/enzyme/rules/rewriter.h"

namespace regreen::enzyme {

// Whether a name may join an import that is there, or must leave each statement as it is.
enum class Imports { merged, separate };

// `text` with the imports, mocks and helpers that its rewritten code needs.
std::string with_preamble(const RewriteContext& context, const std::string& text, const Needs& needs, Imports imports);

}  // namespace regreen::enzyme

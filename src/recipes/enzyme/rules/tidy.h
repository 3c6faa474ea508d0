#pragma once

#include "recipes/enzyme/rules/rewriter.h"

namespace regreen::enzyme {

// Adds the imports that a rewritten file needs, and removes the code that the rewrite left unused.
std::string tidied(const RewriteContext& context, std::string text, const Needs& needs, bool is_free_of_enzyme);

}  // namespace regreen::enzyme

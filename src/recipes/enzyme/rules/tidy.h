#pragma once

#include "recipes/enzyme/rules/rewriter.h"

namespace regreen::enzyme {

// A rewritten file as a person would have left it: with the imports that it needs, and nothing that has lost its use.
std::string tidied(const RewriteContext& context, std::string text, const Needs& needs, bool is_free_of_enzyme);

}  // namespace regreen::enzyme

#pragma once

#include "recipes/enzyme/rules/file_rewrite.h"

namespace regreen::enzyme {

// Adds the imports that a rewritten file needs, and removes the code that the rewrite left unused.
std::string tidied(const RewriteContext& context, std::string text, const Needs& needs, const CaseStrategy& strategy,
                   bool is_free_of_enzyme);

// Deletes the lines of removed statements, and blank lines that would then be doubled or at the edge of a block.
std::string without_removed_lines(const std::string& text);

}  // namespace regreen::enzyme

#pragma once

// Only a test file is recorded and rewritten. So a helper from another module that takes or searches wrappers is first
// copied into the test file. The copies that the rules leave unchanged give way to the imports again.

#include "recipes/enzyme/rules/rewrite_context.h"

namespace regreen::enzyme {

// The test file with such copies, or nothing if it calls no such helper.
std::optional<std::string> with_helpers_inlined(const Original& original);

// Code or a message about the copies, with the helpers' own names.
std::string with_names_as_imported(const std::string& text);

// `text` is a rewrite of `inlined`.
std::string with_helpers_imported_again(const Original& original, const TestFile& inlined, std::string text);

}  // namespace regreen::enzyme

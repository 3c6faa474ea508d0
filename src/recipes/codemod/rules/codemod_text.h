#pragma once

#include "recipes/codemod/rules/changes.h"

namespace regreen::codemod {

// The line of a derived codemod after which only the helpers from templates/library follow.
constexpr std::string_view kHelpersHeading =
    "// The rest of this file is helpers, which know nothing of this migration.\n";

// A codemod.ts that makes the changes: a table of each kind, the transform, and the helpers that it needs.
std::string codemod_text(const Changes& changes);

}  // namespace regreen::codemod

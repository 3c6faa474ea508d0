#pragma once

#include "base/text.h"

namespace regreen::enzyme {

// An error with its stack trace replaced by a line that lists which of `paths` are on the stack, innermost first. The
// line numbers are left out, since they refer to instrumented copies.
std::string with_files_for_stack(const std::string& error, const Strings& paths);

// The paths that with_files_for_stack() has listed anywhere in `text`.
Strings files_listed_in(std::string_view text);

}  // namespace regreen::enzyme

#pragma once

#include "recipes/fix/fix.h"
#include "syntax/source.h"

namespace regreen {

// The code, its tests, the files that they draw on and the failures, in about `byte_budget` bytes.
Result<std::string> first_message_of_fix(const Draft& draft, const std::string& command,
                                         const std::vector<Source>& tests, const Findings& findings,
                                         std::size_t byte_budget);

}  // namespace regreen

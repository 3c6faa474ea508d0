#pragma once

#include "recipes/fix/fix.h"
#include "syntax/source.h"

namespace regreen {

// The code, its tests, the files that they draw on and the failures, in about `room` bytes.
Result<std::string> fix_opening(const Draft& draft, const std::string& command, const std::vector<Source>& tests,
                                const Findings& findings, std::size_t room);

}  // namespace regreen

#pragma once

#include "recipes/fix/localization.h"

namespace regreen {

// The failing tests, the code that is likeliest to be at fault, and the failures. The usual message takes a quarter of
// `byte_budget`.
Result<std::string> first_message_of_fix(const Draft& draft, const std::string& command, const Localization& fault,
                                         const Findings& findings, std::size_t byte_budget);

}  // namespace regreen

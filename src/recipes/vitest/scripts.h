#pragma once

// The edits to the scripts of package.json. Each function gives the file's new text.

#include <string>

#include "base/result.h"

namespace regreen::vitest {

// Each script that runs the tests runs them with both runners. `filter` is a flag for Jest, or empty. Fails if the test
// script would leave out the files that move.
Result<std::string> scripts_for_both_runners(const std::string& manifest, const std::string& filter);

std::string scripts_without_jest(const std::string& manifest);

}  // namespace regreen::vitest

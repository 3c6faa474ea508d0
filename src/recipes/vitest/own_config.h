#pragma once

// Settings for Vitest that the project has already, which are edited and never replaced.

#include "recipes/vitest/survey.h"

namespace regreen::vitest {

// The file that has such settings, or "".
std::string own_config_of(const Project& project, const FileOverlay& base);

// Adds the strict matchers, and leaves out the files that Jest runs. Fails if the text does not show where.
Result<std::string> config_beside_jest(const std::string& name, std::string text);

// Takes the split out of settings, whoever wrote them. `globs` are the members to put in place of its `include`.
std::string config_without_split(const std::string& name, std::string text, const Strings& globs);

}  // namespace regreen::vitest

#pragma once

#include <string>
#include <vector>

#include "recipes/toml_file.h"
#include "workspace/project.h"

namespace regreen {

// One key of regreen.toml, as the flag of that name would be given.
using Setting = TomlFile::Key;

// The nearest regreen.toml at or above the current folder, within the project.
std::optional<fs::path> settings_file(const Project& project);

// Those in tables first, since they beat those at the top.
Result<std::vector<Setting>> read_settings(const Project& project);

}  // namespace regreen

#pragma once

#include <string>
#include <vector>

#include "recipes/toml_file.h"
#include "workspace/project.h"

namespace regreen {

// One key of regreen.toml, as the flag of that name would be given.
using Setting = TomlFile::Key;

// In each file those in tables come first, since they beat those at the top.
struct Settings {
  std::vector<Setting> project, user;
  bool trusts_project = false;  // the user's `trusted-projects` covers it
};

// The nearest regreen.toml at or above the current folder, within the project, and then the user's own.
Strings settings_files(const Project& project);

Result<Settings> read_settings(const Project& project);

}  // namespace regreen

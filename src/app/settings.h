#pragma once

#include <map>

#include "app/options.h"
#include "workspace/project.h"

namespace regreen::app {

// What one regreen.toml says.
struct SettingsLayer {
  Options options;
  std::map<std::string, std::string> places;  // FILE:LINE, by the option's name
};

struct Settings {
  SettingsLayer project, user;
  bool trusts_project = false;  // the user's `trusted-projects` covers the project
};

// The nearest regreen.toml at or above the current folder, within the project, and then the user's own.
Strings settings_files(const Project& project);

// Checks the name of every setting, and reads the values of `wanted`. The table [`recipe`] overrides top-level keys.
Result<Settings> read_settings(const Project& project, const std::string& recipe, const Fields& wanted);

}  // namespace regreen::app

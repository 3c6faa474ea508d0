#pragma once

#include <string>
#include <vector>

#include "workspace/project.h"

namespace regreen {

// One key of regreen.toml, as the flag of that name would be given.
struct Setting {
  std::string table;  // empty at the top of the file
  std::string name;
  Strings values;
  bool is_list = false;
  std::string place;  // FILE:LINE
};

// The nearest regreen.toml at or above the current folder, within the project.
std::optional<fs::path> settings_file(const Project& project);

// Those in tables first, since they beat those at the top.
Result<std::vector<Setting>> read_settings(const Project& project);

}  // namespace regreen

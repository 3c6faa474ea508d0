#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace regreen::github {

// What the workflow says. action.yml describes each.
struct Inputs {
  std::string mode = "auto";
  std::string issue_number;
  std::string paths;  // one a line
  std::string base_branch;
  std::string recipe;
  std::string commit;
  int shards = 1;
  bool (*is_built_in)(std::string_view recipe) = nullptr;  // any other recipe is a folder
};

}  // namespace regreen::github

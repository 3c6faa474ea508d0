#pragma once

#include <string>

#include "base/text.h"

namespace regreen::github {

enum class Mode { automatic, run, verify, plan, shard, merge };

// As the input `mode` spells them, in the order of Mode.
inline const Strings kModeNames = {"auto", "run", "verify", "plan", "shard", "merge"};

// The workflow's inputs that are not options of the run. action.yml describes each.
struct Inputs {
  Mode mode = Mode::automatic;
  std::string api_key;
  std::string issue_number;
  std::string paths;  // one a line
  std::string base_branch;
  std::string recipe;
  std::string commit;
  std::string results;
  int shards = 1;
};

}  // namespace regreen::github

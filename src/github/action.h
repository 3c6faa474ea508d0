#pragma once

#include <functional>

#include "github/inputs.h"
#include "report/summary.h"
#include "workspace/project.h"

namespace regreen::github {

// One run of a recipe.
struct Work {
  std::string recipe;
  Strings paths;
  std::string extra_instructions;
  std::function<bool(const std::string& target)> leaves_alone;
  std::string base;  // a commit, to verify against it instead
  std::function<void(const Entry&)> listener;
};

using Performer = std::function<Result<Summary>(const Work&)>;

// Does what the workflow's event asks for. The summary is empty if that took no run.
Result<Summary> act(const Project& project, const Inputs& inputs, const Performer& perform);

}  // namespace regreen::github

#pragma once

#include "app/options.h"
#include "frontends/github/inputs.h"
#include "report/summary.h"
#include "workspace/project.h"

namespace regreen::github {

// Does what the workflow's event asks for. The summary is empty if that took no run.
Result<Summary> run_action(const Project& project, const Inputs& inputs, const app::Options& options);

}  // namespace regreen::github

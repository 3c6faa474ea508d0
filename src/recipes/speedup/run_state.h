#pragma once

#include <set>

#include "recipes/options.h"
#include "recipes/per_workspace.h"
#include "recipes/speedup/profile.h"
#include "recipes/speedup/warm_rspec.h"

namespace regreen::speedup {

// What a run's tasks share.
struct RunState {
  RecipeOptions options;
  PerWorkspace<WarmRspec> servers;

  Strings timed_specs;          // for the settings
  std::string settings_target;  // empty if the settings are no task

  // These are set before any task starts, if the specs are ranked. Both are by path.
  std::map<std::string, Profile> profiles;
  std::set<std::string> passed_over;  // specs whose gain is too small a part of all specs'

  WarmRspec& server_in(Workspace& workspace) { return servers.in(workspace, options.test, options.timeout); }
};

}  // namespace regreen::speedup

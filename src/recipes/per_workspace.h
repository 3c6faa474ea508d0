#pragma once

#include <map>
#include <mutex>

#include "workspace/workspace.h"

namespace regreen {

// What a recipe keeps in each workspace from task to task, such as a warm test runner.
template <class State>
class PerWorkspace {
 public:
  // The workspace's state, which the first call constructs from the workspace and `arguments`.
  template <class... Arguments>
  State& in(Workspace& workspace, const Arguments&... arguments) {
    const std::scoped_lock guard(mutex_);
    return states_.try_emplace(&workspace, workspace, arguments...).first->second;
  }

 private:
  std::mutex mutex_;
  std::map<const Workspace*, State> states_;
};

}  // namespace regreen

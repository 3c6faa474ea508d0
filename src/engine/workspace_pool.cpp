#include "engine/workspace_pool.h"

namespace regreen {

Result<Workspace*> PooledWorkspace::workspace() {
  if (!workspace_) workspace_ = TRY(Workspace::open(project_, options_));
  return workspace_.get();
}

Result<> PooledWorkspace::release(const Emit& emit) {
  for (const auto& notice : workspace_ ? TRY(workspace_->release()) : Strings()) TRY(emit(Notice{notice}));
  return {};
}

}  // namespace regreen

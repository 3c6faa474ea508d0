#include "engine/desk.h"

namespace regreen {

Result<Workspace*> Desk::workspace() {
  if (!workspace_) workspace_ = TRY(Workspace::open(project_, options_));
  return workspace_.get();
}

Result<> Desk::release(const Emit& emit) {
  for (const auto& notice : workspace_ ? TRY(workspace_->release()) : Strings()) TRY(emit(Notice{notice}));
  return {};
}

}  // namespace regreen

#pragma once

#include <deque>
#include <mutex>

#include "propose/proposer.h"
#include "workspace/workspace.h"

namespace regreen {

// A workspace that several tasks take turns at. None holds it while it waits for a model.
class PooledWorkspace {
 public:
  PooledWorkspace(const Project& project, WorkspaceOptions options, std::mutex* shared = nullptr)
      : project_(project), options_(std::move(options)), mutex_(shared != nullptr ? *shared : own_mutex_) {}

  std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }

  // These are for whoever occupies it. The workspace is opened when it is first needed.
  Result<Workspace*> workspace();
  Result<> release(const Emit& emit);

  // Does `work` in its turn. Then it lets go of the user's tree, whatever came of it, unless a process is kept there.
  template <class Work>
  auto with_lease(const Emit& emit, Work work) -> decltype(work()) {
    const auto turn = lock();
    auto result = work();
    if (workspace_ && !workspace_->has_persistent_process()) TRY(release(emit));
    return result;
  }

  // Only one of these stands in line at a time. So a task on its way to the model overtakes the attempts that wait to
  // be judged, and its request runs while they are.
  template <class Work>
  auto with_low_priority_lease(const Emit& emit, Work work) -> decltype(work()) {
    const std::scoped_lock guard(low_priority_mutex_);
    return with_lease(emit, work);
  }

 private:
  const Project& project_;
  WorkspaceOptions options_;
  std::mutex own_mutex_;
  std::mutex& mutex_;
  std::mutex low_priority_mutex_;
  std::unique_ptr<Workspace> workspace_;
};

using WorkspacePool = std::deque<PooledWorkspace>;

}  // namespace regreen

#pragma once

#include <deque>
#include <mutex>

#include "propose/proposer.h"
#include "workspace/workspace.h"

namespace regreen {

// A workspace that tasks lease in turn. No task holds the lease while it waits for a model.
class PooledWorkspace {
 public:
  PooledWorkspace(const Project& project, WorkspaceOptions options, std::mutex* shared = nullptr)
      : project_(project), options_(std::move(options)), mutex_(shared != nullptr ? *shared : own_mutex_) {}

  std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }

  // These need the lock. The workspace is opened on first use.
  Result<Workspace*> workspace();
  Result<> release(const Emit& emit);

  // Runs `work` under the lock. Then releases the user's tree, even on failure, unless a warm runner still uses it.
  template <class Work>
  auto with_lease(const Emit& emit, Work work) -> decltype(work()) {
    const auto turn = lock();
    auto result = work();
    if (workspace_ && !workspace_->has_persistent_process()) TRY(release(emit));
    return result;
  }

  // Only one low-priority caller waits for the lock at a time. So building a prompt goes ahead of queued judging, and
  // the request runs while the judging does.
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

#pragma once

#include <set>

#include "engine/patch_files.h"
#include "engine/solver.h"
#include "workspace/branch.h"

namespace regreen {

// Collects the tasks' changes, checks them together, and lands them. Threads may share it.
class MergeQueue {
 public:
  using Emitter = std::function<Emit(const std::string& target)>;

  MergeQueue(const Project& project, Journal& journal, std::string run, const Recipe& recipe, const RunOptions& options,
             WorkspacePool& pool, BaselineCache& baselines, Emitter emitter)
      : project_(project),
        journal_(journal),
        run_(std::move(run)),
        recipe_(recipe),
        options_(options),
        pool_(pool),
        baselines_(baselines),
        emitter_(std::move(emitter)),
        branch_(CheckedOutBranch::current(project)),
        patches_(project, run_) {}

  // Both return the tasks that must be judged again because another task changed one of their files in
  // another way. Identical changes of a file do not conflict, and land once.
  Result<std::vector<Assignment>> add(const Task& task, PendingChange pending);
  Result<std::vector<Assignment>> finish();

  // The branch on which the run began. Nothing is judged or landed on any other branch.
  const CheckedOutBranch& branch() const { return branch_; }

 private:
  struct Waiting {
    const Task* task;
    PendingChange pending;
  };

  // Each task with its change, which stays here even after the change is withdrawn.
  using Definers = std::vector<std::pair<const Waiting*, ChangeSet>>;

  Result<std::vector<Assignment>> merge_batch();
  bool overlaps_others(const ChangeSet& change, const ChangeSet& claimed) const;
  Result<> confirm(const std::vector<Waiting*>& batch);
  Result<> run_together(const std::vector<Waiting*>& batch);
  Result<bool> reject_dependent_changes(const std::vector<Waiting*>& batch, const Definers& definers) const;
  void refuse_if_branch_changed(PendingChange& pending) const;
  Result<> land_change(const Task& task, PendingChange& pending);
  Result<> land_all(std::vector<Waiting>& batch);
  Result<> settle(Waiting& waiting);

  const Project& project_;
  Journal& journal_;
  std::string run_;
  const Recipe& recipe_;
  const RunOptions& options_;
  WorkspacePool& pool_;
  BaselineCache& baselines_;
  Emitter emitter_;
  CheckedOutBranch branch_;
  std::mutex mutex_;
  std::vector<Waiting> waiting_;
  std::map<std::string, std::uint64_t> changed_;  // by path, a hash of the first new content
  std::set<std::string> landed_;                  // paths
  std::set<std::string> shared_;                  // those of them that later tasks may depend on
  PatchFiles patches_;
};

}  // namespace regreen

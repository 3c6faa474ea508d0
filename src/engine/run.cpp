#include "engine/run.h"

#include <algorithm>
#include <future>

#include "base/interrupt.h"

namespace regreen {
namespace {

// A run may crash between landing a change and recording that its task has ended.
bool has_already_landed(const Checkpoint& checkpoint, const Project& project) {
  const auto is_in_tree = [&](const auto& file) { return project.holds(file.first, file.second.after); };
  return checkpoint.pending && !checkpoint.pending->change.empty() &&
         std::ranges::all_of(checkpoint.pending->change, is_in_tree);
}

}  // namespace

Run::Run(Project project, Journal& journal, std::string id, const Recipe& recipe, RunOptions options, Listener listener)
    : project_(std::move(project)),
      journal_(journal),
      id_(std::move(id)),
      recipe_(recipe),
      options_(std::move(options)),
      listener_(std::move(listener)),
      solver_(project_, recipe_, options_),
      merge_queue_(project_, journal_, id_, recipe_, options_, pool_, solver_.baselines(),
                   [this](const auto& target) { return emitter(target); }) {}

Result<> Run::execute(const Checkpoints& checkpoints) {
  TRY(fill_pool());
  TRY(enqueue(checkpoints));
  do {
    {
      std::vector<std::future<void>> others;  // each waits for its thread when it is destroyed
      for (int job = 1; job < options_.jobs; ++job)
        others.push_back(std::async(std::launch::async, [&, job] { work(pool_[job % pool_.size()]); }));
      work(pool_.front());
      for (auto& other : others) other.get();
    }
    TRY(queue_.outcome());
    queue_.add(TRY(merge_queue_.finish()));
  } while (!queue_.empty());
  return {};
}

Result<> Run::fill_pool() {
  options_.jobs = std::clamp(static_cast<int>(recipe_.tasks.size()), 1, options_.jobs);
  if (options_.jobs > 1 && options_.workspace.isolation == Isolation::in_place) {
    options_.jobs = 1;
    TRY(emitter("")(Notice{"Tasks run one at a time, since in place there is only one tree."}));
  }
  int size = std::min(options_.jobs, options_.test_jobs);
  if (const std::string why = size > 1 && recipe_.reason_to_serialize ? recipe_.reason_to_serialize() : "";
      !why.empty()) {
    size = 1;
    TRY(emitter("")(Notice{fmt::format("Tests run one at a time: {}.", why)}));
  }
  options_.workspace.journal = &journal_;
  for (int number = 1; number <= size; ++number) {
    if (size > 1) options_.workspace.number = number;
    pool_.emplace_back(project_, options_.workspace, options_.test_mutex);
  }
  return {};
}

Result<> Run::enqueue(const Checkpoints& checkpoints) {
  std::vector<Assignment> assignments;
  std::set<std::string> submitted;
  for (const Task& task : recipe_.tasks) {
    const Checkpoint checkpoint = checkpoints.contains(task.target) ? checkpoints.at(task.target) : Checkpoint();
    if (checkpoint.ended || has_already_landed(checkpoint, project_)) continue;
    submitted.insert(task.target);
    append(assignments, checkpoint.pending
                            ? TRY(submit(task, *checkpoint.pending))
                            : std::vector<Assignment>{{&task, checkpoint.replies, {}, checkpoint.fingerprint}});
  }
  for (const auto& [target, checkpoint] : checkpoints) {
    if (checkpoint.ended || submitted.contains(target)) continue;
    const bool has_landed = has_already_landed(checkpoint, project_);
    TaskEnded ended = has_landed ? checkpoint.pending->ended
                                 : TaskEnded{.status = Status::unchanged, .caveats = {"the file no longer exists"}};
    ended.landed = has_landed;
    TRY(emitter(target)(ended));
  }
  TRY(sort_by_rank(assignments));
  // Tasks that failed before go last. Otherwise they would stop the run again before any other task started.
  std::ranges::stable_partition(assignments, [&](const Assignment& assignment) {
    const auto checkpoint = checkpoints.find(assignment.task->target);
    return checkpoint == checkpoints.end() || !checkpoint->second.has_failed;
  });
  queue_.add(std::move(assignments));
  return {};
}

Result<> Run::sort_by_rank(std::vector<Assignment>& assignments) {
  if (!recipe_.rank || assignments.size() < 2) return {};
  Strings targets;
  for (const auto& assignment : assignments) targets.push_back(assignment.task->target);
  PooledWorkspace& pooled = pool_.front();
  const Emit emit = emitter("");
  std::map<std::string, std::size_t> places;
  const auto rank = [&](Workspace* workspace) { return recipe_.rank(*workspace, targets, emit); };
  for (const auto& target : TRY(pooled.with_lease(emit, [&] { return pooled.workspace().and_then(rank); })))
    places.emplace(target, places.size());
  std::ranges::stable_sort(assignments, {}, [&](const Assignment& assignment) {
    return places.contains(assignment.task->target) ? places.at(assignment.task->target) : targets.size();
  });
  return {};
}

// Records the change in the journal before queuing it, so that a run that dies can land it when resumed.
Result<std::vector<Assignment>> Run::submit(const Task& task, PendingChange pending) {
  if (!pending.change.empty() && !task.given) TRY(emitter(task.target)(pending));
  return merge_queue_.add(task, std::move(pending));
}

Result<std::vector<Assignment>> Run::work_on(const Assignment& assignment, PooledWorkspace& pooled) {
  TRY(check_interrupt());
  const Emit emit = emitter(assignment.task->target);
  if (const auto switch_message = merge_queue_.branch().replacement())
    return emit(TaskEnded{.reasons = {{"conflict", *switch_message + "."}}}).map([] {
      return std::vector<Assignment>();
    });
  Result<PendingChange> pending = catch_exceptions([&] { return solver_.work_on(assignment, pooled, emit); });
  if (!pending && (pending.error().kind == ErrorKind::usage || pending.error().kind == ErrorKind::interrupted)) {
    TRY(emit(ended_by(pending.error())));
    return tl::unexpected(pending.error());
  }
  return submit(*assignment.task, pending ? std::move(*pending) : PendingChange{ended_by(pending.error())});
}

void Run::work(PooledWorkspace& pooled) {
  while (const auto assignment = queue_.take())
    queue_.finish(catch_exceptions([&] { return work_on(*assignment, pooled); }));
}

Emit Run::emitter(const std::string& target) {
  return [this, key = TaskKey{id_, target}](const Event& event) {
    Result<> stored = journal_.append(key, event);
    const std::scoped_lock guard(listening_);
    listener_({key.target, event});
    return stored;
  };
}

}  // namespace regreen

#include "engine/merge_queue.h"

#include <algorithm>

#include "judge/still_used.h"
#include "judge/together.h"
#include "workspace/landing.h"

namespace regreen {
namespace {

void put_first(Findings& reasons, const Findings& more) { reasons.insert(reasons.begin(), more.begin(), more.end()); }

void withdraw(PendingChange& pending, Status status, const Findings& reasons) {
  put_first(pending.ended.reasons, reasons);
  pending.ended.status = status;
  pending.ended.evidence.clear();
  pending.change.clear();
}

Result<std::vector<Workspace*>> workspaces_of(WorkspacePool& pool) {
  std::vector<Workspace*> workspaces;
  for (auto& pooled : pool) workspaces.push_back(TRY(pooled.workspace()));
  return workspaces;
}

}  // namespace

Result<std::vector<Assignment>> MergeQueue::add(const Task& task, PendingChange pending) {
  Waiting waiting{&task, std::move(pending)};
  refuse_if_branch_changed(waiting.pending);
  if (waiting.pending.change.empty()) return settle(waiting).map([] { return std::vector<Assignment>(); });
  const std::scoped_lock guard(mutex_);
  // Later tasks will probably edit a file that two tasks share, so land it early for them to start from.
  bool shares_a_file = false;
  for (const auto& [path, file] : waiting.pending.change) {
    const std::uint64_t hash = stable_hash(file.after.value_or(""));
    shares_a_file |= changed_.try_emplace(path, hash).first->second != hash;
  }
  waiting_.push_back(std::move(waiting));
  const bool is_due = waiting_.size() >= recipe_.batch_size || (options_.lands_first_at_once && landed_.empty()) ||
                      ((shares_a_file || task.bears_on_all_tests) && !options_.dry_run);
  return is_due ? merge_batch() : std::vector<Assignment>();
}

Result<std::vector<Assignment>> MergeQueue::finish() {
  const std::scoped_lock guard(mutex_);
  return merge_batch();
}

// `claimed` holds the changes that are ahead of this change in its batch.
bool MergeQueue::overlaps_others(const ChangeSet& change, const ChangeSet& claimed) const {
  bool has_own_edit = false;
  for (const auto& [path, file] : change) {
    if (claimed.contains(path)) {
      if (claimed.at(path) != file) return true;
    } else if (landed_.contains(path) && !project_.holds(path, file.before)) {
      if (!project_.holds(path, file.after)) return true;
    } else {
      has_own_edit = true;
    }
  }
  // If other tasks make all of the change, a new baseline shows whether the task has anything left to do.
  return !change.empty() && !has_own_edit;
}

Result<std::vector<Assignment>> MergeQueue::merge_batch() {
  // Nothing may run on the user's tree while it changes.
  std::vector<std::unique_lock<std::mutex>> turns;
  for (auto& pooled : pool_) turns.push_back(pooled.lock());
  std::vector<Assignment> again;
  std::vector<Waiting> batch;
  std::vector<std::size_t> apart;
  ChangeSet claimed;
  for (auto& waiting : std::exchange(waiting_, {})) {
    refuse_if_branch_changed(waiting.pending);
    const ChangeSet& change = waiting.pending.change;
    const bool overlaps = overlaps_others(change, claimed);
    if (overlaps && !options_.dry_run && !waiting.task->given) {
      again.push_back({waiting.task, {}, std::move(waiting.pending)});
      continue;
    }
    if (overlaps && !waiting.task->given)
      waiting.pending.ended.caveats.emplace_back(
          "another task changes one of its files too, so they were not checked together");
    claimed.insert(change.begin(), change.end());
    if ((!overlaps || waiting.task->given) && waiting.pending.ended.status != Status::paused)
      apart.push_back(batch.size());
    batch.push_back(std::move(waiting));
  }
  std::vector<Waiting*> to_confirm;
  to_confirm.reserve(apart.size());
  for (const std::size_t index : apart) to_confirm.push_back(&batch[index]);
  TRY(confirm(to_confirm));
  for (auto& pooled : pool_) TRY(pooled.release(emitter_("")));
  TRY(land_all(batch));
  for (auto& waiting : batch) TRY(settle(waiting));
  return again;
}

void MergeQueue::refuse_if_branch_changed(PendingChange& pending) const {
  const auto switch_message = branch_.replacement();
  if (!switch_message || pending.ended.status == Status::conflict) return;
  withdraw(pending, Status::conflict,
           {{"conflict", *switch_message + ". Switch back, and give `regreen resume --retry`."}});
}

Result<> MergeQueue::confirm(const std::vector<Waiting*>& batch) {
  Definers definers;
  for (const Waiting* waiting : recipe_.landing_together.size() > 1 ? batch : std::vector<Waiting*>())
    definers.emplace_back(waiting, waiting->pending.change);
  TRY(reject_dependent_changes(batch, definers));
  do {
    TRY(run_together(batch));
  } while (TRY(reject_dependent_changes(batch, definers)));
  return {};
}

// A rename can span tasks. If any of them fails, the old name must stay defined, and the new name unused.
Result<bool> MergeQueue::reject_dependent_changes(const std::vector<Waiting*>& batch, const Definers& definers) const {
  if (definers.empty()) return false;
  FileOverlay overlay;
  for (const Waiting* waiting : batch) overlay = with_change(std::move(overlay), waiting->pending.change);
  std::set<std::string> excused = recipe_.inert_files;
  excused.insert(recipe_.in_other_shards.begin(), recipe_.in_other_shards.end());
  bool rejected = false;
  for (Waiting* waiting : batch) {
    Findings findings = TRY(check_removals_unused(project_, waiting->pending.change, overlay, excused));
    for (auto& finding : findings) finding.path = project_.shown(finding.path);
    for (const auto& [definer, change] : definers) {
      const std::string name = definer->pending.change.empty() && !waiting->pending.change.empty()
                                   ? new_name_taken_from(change, waiting->pending.change)
                                   : "";
      if (!name.empty())
        findings.push_back({"together", fmt::format("This uses {}, and the change to {} that defines it did not pass.",
                                                    name, definer->task->target)});
    }
    if (findings.empty()) continue;
    withdraw(waiting->pending, Status::rejected, findings);
    rejected = true;
  }
  if (rejected) TRY(reject_dependent_changes(batch, definers));
  return rejected;
}

Result<> MergeQueue::run_together(const std::vector<Waiting*>& batch) {
  std::vector<JudgedChange> changes;
  for (const Waiting* waiting : batch) {
    const auto& [ended, change] = waiting->pending;
    if (!change.empty()) changes.push_back({waiting->task, &change, ended.before.value_or(Tally())});
  }
  // With `verify`, the commands of a single change have just run on the very same files.
  const bool is_known = changes.size() == 1 && changes.front().task->given && !recipe_.criteria.command_for_files;
  if (recipe_.batch_size == 0 || changes.empty() || is_known) return {};
  TRY(emitter_("")(Progress{fmt::format("confirming {} with a fresh run", count_of(changes.size(), "change"))}));
  Result<Objections> objections = workspaces_of(pool_).and_then(
      [&](const auto& all) { return check_together(all, baselines_, recipe_.criteria, changes); });
  if (!objections && objections.error().kind == ErrorKind::interrupted) return tl::unexpected(objections.error());
  for (Waiting* waiting : batch) {
    if (waiting->pending.change.empty()) continue;
    Findings findings = objections ? (*objections)[waiting->task->target] : ended_by(objections.error()).reasons;
    if (findings.empty()) continue;
    for (auto& finding : findings) finding.path = project_.shown(finding.path);
    withdraw(waiting->pending, objections ? Status::rejected : Status::error, findings);
  }
  return {};
}

Result<> MergeQueue::land_change(const Task& task, PendingChange& pending) {
  TaskEnded& ended = pending.ended;
  ChangeSet change;
  Strings needed(shared_.begin(), shared_.end());
  for (const auto& [path, file] : pending.change) {
    const bool is_made = !task.scope.is_target(path) && project_.holds(path, file.after);
    if (is_made || (landed_.contains(path) && project_.holds(path, file.after)))
      needed.push_back(path);
    else
      change.emplace(path, file);
  }
  const Result<Strings> stale = land(project_, journal_, {run_, task.target}, change, needed);
  if (!stale && stale.error().kind == ErrorKind::interrupted) return tl::unexpected(stale.error());
  ended.landed = stale && stale->empty();
  if (!ended.landed) ended.status = stale ? Status::conflict : Status::error;
  if (!stale) put_first(ended.reasons, {{kEnvironmentCheck, stale.error().message}});
  for (const auto& path : stale.value_or(Strings()))
    put_first(ended.reasons,
              {{"conflict", "This file changed during the run, so it was left as it is.", project_.shown(path)}});
  if (!ended.landed) return {};
  baselines_.note_landing();
  for (const auto& [path, file] : pending.change) {
    landed_.insert(path);
    if (recipe_.tasks_share_files && !task.scope.is_target(path)) shared_.insert(path);
  }
  return patches_.note_landing(ended);
}

Result<> MergeQueue::land_all(std::vector<Waiting>& batch) {
  for (auto& [task, pending] : batch) {
    if (pending.change.empty() || options_.dry_run || task->given) continue;
    refuse_if_branch_changed(pending);
    if (!pending.change.empty()) TRY(land_change(*task, pending));
  }
  return {};
}

Result<> MergeQueue::settle(Waiting& waiting) {
  auto& [ended, change] = waiting.pending;
  const std::string& target = waiting.task->target;
  if (!ended.landed && !ended.diff.empty() && !waiting.task->given)
    TRY(patches_.save(target, ended, options_.dry_run && !change.empty()));
  return emitter_(target)(ended);
}

}  // namespace regreen

#include "engine/run.h"

#include <algorithm>
#include <future>

#include "base/interrupt.h"

namespace regreen {
namespace {

// A run may die between landing a change and noting that its task has ended.
bool is_in_place(const Past& past, const Project& project) {
  const auto holds_it = [&](const auto& file) { return project.holds(file.first, file.second.after); };
  return past.kept && std::ranges::all_of(past.kept->change, holds_it);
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
      harvest_(project_, journal_, id_, recipe_, options_, desks_,
               [this](const auto& target) { return emitter(target); }) {}

Result<> Run::carry_out(const Pasts& pasts) {
  TRY(set_up_desks());
  TRY(enqueue(pasts));
  do {
    {
      std::vector<std::future<void>> others;  // each waits for its thread when it is destroyed
      for (int job = 1; job < options_.jobs; ++job)
        others.push_back(std::async(std::launch::async, [&, job] { work(desks_[job % desks_.size()]); }));
      work(desks_.front());
      for (auto& other : others) other.get();
    }
    TRY(queue_.outcome());
    queue_.add(TRY(harvest_.finish()));
  } while (!queue_.empty());
  return {};
}

Result<> Run::set_up_desks() {
  options_.jobs = std::clamp(static_cast<int>(recipe_.tasks.size()), 1, options_.jobs);
  if (options_.jobs > 1 && options_.workspace.isolation == Isolation::in_place) {
    options_.jobs = 1;
    TRY(emitter("")(Notice{"Tasks run one at a time, since in place there is only one tree."}));
  }
  int desks = std::min(options_.jobs, options_.test_jobs);
  if (const std::string why = desks > 1 && recipe_.why_one_at_a_time ? recipe_.why_one_at_a_time() : ""; !why.empty()) {
    desks = 1;
    TRY(emitter("")(Notice{fmt::format("Tests run one at a time: {}.", why)}));
  }
  options_.workspace.journal = &journal_;
  for (int number = 1; number <= desks; ++number) {
    if (desks > 1) options_.workspace.number = number;
    desks_.emplace_back(project_, options_.workspace, options_.shared_core);
  }
  return {};
}

Result<> Run::enqueue(const Pasts& pasts) {
  std::vector<Assignment> assignments;
  std::set<std::string> taken_up;
  for (const Task& task : recipe_.tasks) {
    const Past past = pasts.contains(task.target) ? pasts.at(task.target) : Past();
    if (past.ended || is_in_place(past, project_)) continue;
    taken_up.insert(task.target);
    append(assignments, past.kept ? TRY(take_up(task, *past.kept))
                                  : std::vector<Assignment>{{&task, past.replies, {}, past.fingerprint}});
  }
  for (const auto& [target, past] : pasts) {
    if (past.ended || taken_up.contains(target)) continue;
    const bool has_landed = is_in_place(past, project_);
    TaskEnded ended =
        has_landed ? past.kept->ended : TaskEnded{.status = Status::unchanged, .caveats = {"it is no longer there"}};
    ended.landed = has_landed;
    TRY(emitter(target)(ended));
  }
  TRY(put_in_order(assignments));
  // Otherwise the tasks that stopped a run would stop it again, before any other had its turn.
  std::ranges::stable_partition(assignments, [&](const Assignment& assignment) {
    const auto past = pasts.find(assignment.task->target);
    return past == pasts.end() || !past->second.has_failed;
  });
  queue_.add(std::move(assignments));
  return {};
}

Result<> Run::put_in_order(std::vector<Assignment>& assignments) {
  if (!recipe_.rank || assignments.size() < 2) return {};
  Strings targets;
  for (const auto& assignment : assignments) targets.push_back(assignment.task->target);
  Desk& desk = desks_.front();
  const Emit emit = emitter("");
  std::map<std::string, std::size_t> places;
  const auto rank = [&](Workspace* workspace) { return recipe_.rank(*workspace, targets, emit); };
  for (const auto& target : TRY(desk.with_turn(emit, [&] { return desk.workspace().and_then(rank); })))
    places.emplace(target, places.size());
  std::ranges::stable_sort(assignments, {}, [&](const Assignment& one) {
    return places.contains(one.task->target) ? places.at(one.task->target) : targets.size();
  });
  return {};
}

// From here on, a run that dies can land the change when it is resumed.
Result<std::vector<Assignment>> Run::take_up(const Task& task, Kept kept) {
  if (!kept.change.empty() && !task.given) TRY(emitter(task.target)(kept));
  return harvest_.add(task, std::move(kept));
}

Result<std::vector<Assignment>> Run::work_on(const Assignment& assignment, Desk& desk) {
  TRY(check_interrupt());
  const Emit emit = emitter(assignment.task->target);
  if (const auto replacement = harvest_.branch().replacement())
    return emit(TaskEnded{.reasons = {{"conflict", *replacement + "."}}}).map([] { return std::vector<Assignment>(); });
  Result<Kept> kept = caught([&] { return solver_.work_on(assignment, desk, emit); });
  if (!kept && (kept.error().fault == Fault::usage || kept.error().fault == Fault::interrupted)) {
    TRY(emit(ended_by(kept.error())));
    return tl::unexpected(kept.error());
  }
  return take_up(*assignment.task, kept ? std::move(*kept) : Kept{ended_by(kept.error())});
}

void Run::work(Desk& desk) {
  while (const auto assignment = queue_.take()) queue_.finish(caught([&] { return work_on(*assignment, desk); }));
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

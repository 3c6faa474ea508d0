#include "engine/run.h"

#include <re2/re2.h>

#include "workspace/diff.h"
#include "workspace/landing.h"

namespace regreen {
namespace {

Result<TaskEnded> account_of(const Search& search, const Attempt& attempt, const std::string& by) {
  return TaskEnded{
      .by = by,
      .attempts = search.attempts(),
      .diff = TRY(unified_diff(attempt.change)),
      .reasons = search.shown(attempt.verdict.findings()),
      .before = search.baseline().tests,
      .after = attempt.verdict.tests,
      .evidence = attempt.verdict.evidence,
      .caveats = attempt.verdict.caveats,
      .figures = attempt.verdict.figures,
  };
}

Status status_of(const Attempt& attempt, const Recipe& recipe, const Verdict& baseline) {
  if (attempt.verdict.complete()) return attempt.change.empty() ? Status::unchanged : Status::accepted;
  if (attempt.change.empty()) return recipe.without_gain;
  return attempt.verdict.sound() && attempt.verdict.score > baseline.score ? recipe.with_work_left : Status::rejected;
}

TaskEnded ended_by(const Error& error) {
  return {.status = error.fault == Fault::interrupted ? Status::pending : Status::error,
          .reasons = {{error.fault == Fault::usage ? "usage" : "environment", error.message}}};
}

}  // namespace

Result<Run> Run::start(Project project, Journal& journal, RunOptions options, const RunStarted& started,
                       Listener listener) {
  options.workspace.journal = &journal;
  Run run(std::move(project), journal, std::move(options), TRY(journal.start_run()), std::move(listener));
  TRY(run.emitter("")(started));
  return run;
}

Result<> Run::carry_out(const Recipe& recipe) {
  std::vector<Outcome> batch;
  for (const Task& task : recipe.tasks) {
    const Result<Outcome> outcome = work_on(task, recipe);
    if (!outcome && outcome.error().fault != Fault::environment) {
      TRY(emitter(task.target)(ended_by(outcome.error())));
      return tl::unexpected(outcome.error());
    }
    batch.push_back(outcome ? *outcome : Outcome{&task, ended_by(outcome.error())});

    // A change to several files may touch one that later tasks share, so they must start from it.
    if (batch.size() < recipe.batch_size && batch.back().to_keep.size() <= 1 && &task != &recipe.tasks.back()) continue;
    TRY(confirm(batch, recipe));
    for (const auto& notice : workspace_ ? TRY(workspace_->release()) : Strings()) TRY(emitter("")(Notice{notice}));
    for (auto& waiting : std::exchange(batch, {})) TRY(settle(std::move(waiting)));
  }
  return {};
}

Result<Run::Outcome> Run::work_on(const Task& task, const Recipe& recipe) {
  if (!workspace_) workspace_ = TRY(Workspace::open(project_, options_.workspace));
  const Emit emit = emitter(task.target);
  const auto job = task.start(*workspace_, emit);
  Search search(*job, *workspace_, emit);
  TRY(search.prepare());
  if (!task.given) return solve(task, recipe, search, *job);

  const ChangeSet& change = *task.given;
  if (!change.empty()) TRY(search.consider(change, "user"));
  TaskEnded ended = TRY(account_of(search, search.last(), change.empty() ? "" : "user"));
  ended.status = status_of(search.last(), recipe, search.baseline());
  return Outcome{&task, ended, ended.status != Status::rejected ? change : ChangeSet()};
}

Result<Run::Outcome> Run::solve(const Task& task, const Recipe& recipe, Search& search, Job& job) {
  bool answered = false;
  const Result<Findings> stop = propose(search, job, [&, emit = emitter(task.target)](const Event& event) {
    answered |= std::holds_alternative<Answered>(event);
    return emit(event);
  });
  if (!stop && stop.error().fault == Fault::interrupted) return tl::unexpected(stop.error());

  const Attempt& best = search.best();
  TaskEnded ended = TRY(account_of(search, best, search.best_by()));
  ended.status = status_of(best, recipe, search.baseline());
  const ChangeSet to_keep = ended.status != Status::rejected ? best.change : ChangeSet();
  if (best.verdict.complete()) return Outcome{&task, ended, to_keep};

  const bool capped = !stop && stop.error().fault == Fault::capped;
  const bool failed = !stop && !capped;
  if (failed) ended.status = Status::error;
  if (capped && !answered && to_keep.empty()) ended.status = Status::pending;
  // What turned a model's last change away says most about why there is none. Rules have said so case by case.
  Findings reasons = answered ? search.shown(search.last().verdict.objections) : Findings();
  const Findings why = stop ? *stop : Findings{{failed ? "environment" : "budget", stop.error().message}};
  reasons.insert(failed ? reasons.begin() : reasons.end(), why.begin(), why.end());
  ended.reasons.insert(ended.status == Status::partial ? ended.reasons.end() : ended.reasons.begin(), reasons.begin(),
                       reasons.end());
  return Outcome{&task, ended, to_keep};
}

// Gives the reasons why work remains, if any does.
Result<Findings> Run::propose(Search& search, Job& job, const Emit& emit) const {
  if (search.best().verdict.complete()) return Findings();
  const auto rules = options_.use_rules ? job.rules() : nullptr;
  if (rules) {
    TRY(search.improve(*rules));
    search.let_explain(*rules);
  }
  if (search.best().verdict.complete() || (rules && options_.model == nullptr)) return Findings();
  if (options_.model == nullptr) {
    return Findings{
        {"model", "There is no model to ask. Set a provider's key, or give --model; regreen doctor tells more."}};
  }
  Conversation conversation(*options_.model, job.briefing(), options_.conversation, emit);
  const Result<> conversed = search.improve(conversation);
  if (rules) search.let_explain(*rules);
  TRY(conversed);
  return search.best().verdict.complete() ? Findings() : Findings{conversation.why_it_stopped()};
}

Result<> Run::confirm(std::vector<Outcome>& batch, const Recipe& recipe) {
  Changes changes;
  for (const auto& outcome : batch) {
    if (!outcome.to_keep.empty()) changes[outcome.task->target] = outcome.to_keep;
  }
  if (!recipe.confirm || changes.empty()) return {};
  TRY(emitter(changes.begin()->first)(
      Progress{fmt::format("confirming {} with a fresh run", count_of(changes.size(), "change"))}));
  Result<Objections> objections = recipe.confirm(*workspace_, changes);
  if (!objections && objections.error().fault == Fault::interrupted) return tl::unexpected(objections.error());
  for (auto& [task, ended, to_keep] : batch) {
    Findings findings = objections ? (*objections)[task->target] : ended_by(objections.error()).reasons;
    if (to_keep.empty() || findings.empty()) continue;
    for (auto& finding : findings) finding.path = project_.shown(finding.path);
    ended.reasons.insert(ended.reasons.begin(), findings.begin(), findings.end());
    ended.status = objections ? Status::rejected : Status::error;
    ended.evidence.clear();
    to_keep.clear();
  }
  return {};
}

Result<> Run::settle(Outcome outcome) {
  auto& [task, ended, to_keep] = outcome;
  if (!to_keep.empty() && !options_.dry_run && !task->given) {
    const Result<Strings> stale = land(project_, journal_, {id_, task->target}, to_keep);
    ended.landed = stale && stale->empty();
    if (!ended.landed) ended.status = stale ? Status::conflict : Status::error;
    if (!stale) ended.reasons.insert(ended.reasons.begin(), {"environment", stale.error().message});
    for (const auto& path : stale.value_or(Strings())) {
      ended.reasons.insert(
          ended.reasons.begin(),
          {"conflict", "This file changed during the run, so it was left as it is.", project_.shown(path)});
    }
  }
  if (!ended.landed && !ended.diff.empty() && !task->given) ended.patch = TRY(keep_patch(task->target, ended.diff));
  return emitter(task->target)(ended);
}

Result<std::string> Run::keep_patch(const std::string& target, const std::string& diff) const {
  constexpr std::size_t kLongestName = 100;
  std::string name = target;
  RE2::GlobalReplace(&name, R"([^\w.-]+)", "_");
  const fs::path file = project_.state_folder() / "patches" / id_ / (name.substr(0, kLongestName) + ".patch");
  TRY(write_file(file, diff));
  return project_.shown(file);
}

Emit Run::emitter(const std::string& target) const {
  return [&journal = journal_, listener = listener_, key = TaskKey{id_, target}](const Event& event) {
    listener({key.target, event});
    return journal.append(key, event);
  };
}

}  // namespace regreen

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
  };
}

// Gives the reasons why work remains, if any does.
Result<Findings> propose(Search& search, Job& job, const RunOptions& options, const Emit& emit) {
  if (search.best().verdict.complete()) return Findings();
  if (options.model == nullptr) {
    return Findings{
        {"model", "There is no model to ask. Set a provider's key, or give --model; regreen doctor tells more."}};
  }
  Conversation conversation(*options.model, job.briefing(), options.conversation, emit);
  TRY(search.improve(conversation));
  return search.best().verdict.complete() ? Findings() : Findings{conversation.why_it_stopped()};
}

}  // namespace

Result<Run> Run::start(Project project, Journal& journal, RunOptions options, const RunStarted& started,
                       Listener listener) {
  options.workspace.journal = &journal;
  Run run(std::move(project), journal, std::move(options), TRY(journal.start_run()), std::move(listener));
  TRY(run.emitter("")(started));
  return run;
}

Result<> Run::solve(const Task& task) {
  return carry_out(task, [&](Search& search, Job& job, const Emit& emit) -> Result<TaskEnded> {
    bool answered = false;
    const Result<Findings> stop = propose(search, job, options_, [&](const Event& event) {
      answered |= std::holds_alternative<Answered>(event);
      return emit(event);
    });
    if (!stop && stop.error().fault == Fault::interrupted) return tl::unexpected(stop.error());
    TaskEnded ended = TRY(settle(task, search, stop));
    if (!stop && stop.error().fault == Fault::capped && !answered) ended.status = Status::pending;
    return ended;
  });
}

Result<> Run::verify(const Task& task, const ChangeSet& change) {
  return carry_out(task, [&](Search& search, Job& /*job*/, const Emit& /*emit*/) -> Result<TaskEnded> {
    if (!change.empty()) TRY(search.consider(change, "user"));
    TaskEnded ended = TRY(account_of(search, search.last(), change.empty() ? "" : "user"));
    ended.status = !search.last().verdict.complete() ? Status::rejected
                   : change.empty()                  ? Status::unchanged
                                                     : Status::accepted;
    return ended;
  });
}

Result<> Run::carry_out(const Task& task, const Step& step) {
  const Emit emit = emitter(task.target);
  const Result<TaskEnded> ended = [&]() -> Result<TaskEnded> {
    const auto workspace = TRY(Workspace::open(project_, options_.workspace));
    const auto job = task.start(*workspace, emit);
    Search search(*job, *workspace, emit);
    TRY(search.prepare());
    return step(search, *job, emit);
  }();
  if (ended) return emit(*ended);

  const Fault fault = ended.error().fault;
  const Status status = fault == Fault::interrupted ? Status::pending : Status::error;
  TRY(emit(TaskEnded{.status = status,
                     .reasons = {{fault == Fault::usage ? "usage" : "environment", ended.error().message}}}));
  if (fault == Fault::environment) return {};
  return tl::unexpected(ended.error());
}

Result<TaskEnded> Run::settle(const Task& task, const Search& search, const Result<Findings>& stop) {
  const Attempt& best = search.best();
  TaskEnded ended = TRY(account_of(search, best, search.best_by()));
  if (!best.verdict.complete()) {
    const bool failed = !stop && stop.error().fault != Fault::capped;
    ended.status = failed ? Status::error : Status::rejected;
    // What turned the last change away says most about why there is none.
    Findings reasons = search.shown(search.last().verdict.objections);
    const Findings why = stop ? *stop : Findings{{failed ? "environment" : "budget", stop.error().message}};
    reasons.insert(failed ? reasons.begin() : reasons.end(), why.begin(), why.end());
    ended.reasons.insert(ended.reasons.begin(), reasons.begin(), reasons.end());
  } else if (best.change.empty()) {
    ended.status = Status::unchanged;
  } else if (options_.dry_run) {
    ended.status = Status::accepted;
  } else {
    const Result<Strings> stale = land(project_, journal_, {id_, task.target}, best.change);
    ended.landed = stale && stale->empty();
    ended.status = ended.landed ? Status::accepted : stale ? Status::conflict : Status::error;
    if (!stale) ended.reasons.push_back({"environment", stale.error().message});
    for (const auto& path : stale.value_or(Strings())) {
      ended.reasons.push_back(
          {"conflict", "This file changed during the run, so it was left as it is.", project_.shown(path)});
    }
  }
  if (!ended.landed && !ended.diff.empty()) ended.patch = TRY(keep_patch(task.target, ended.diff));
  return ended;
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

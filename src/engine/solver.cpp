#include "engine/solver.h"

#include "judge/outcomes.h"
#include "propose/agent.h"
#include "workspace/diff.h"
#include "workspace/landing.h"

namespace regreen {
namespace {

Status status_of(const Attempt& attempt, const Recipe& recipe, const Verdict& baseline) {
  const Verdict& verdict = attempt.verdict;
  if (attempt.change.empty())
    return verdict.complete() ? Status::unchanged : verdict.sound() ? recipe.without_gain : Status::rejected;
  const bool may_land =
      verdict.complete() || (verdict.sound() && verdict.score > baseline.score && recipe.criteria.lands_parts);
  if (!may_land) return Status::rejected;
  if (!verdict.questions.empty()) return Status::review;
  return verdict.complete() ? Status::accepted : recipe.with_work_left;
}

CircuitBreaker::Outcome outcome_of(const PendingChange& pending, bool has_error) {
  using enum CircuitBreaker::Outcome;
  const bool has_change = !pending.change.empty() || pending.ended.status == Status::review;
  if (has_change && pending.ended.by != "rules") return progress;
  return has_error ? error : no_progress;
}

std::string fingerprint_of(const Draft& draft) {
  std::string all;
  for (const auto& path : draft.scope().targets) all += draft.peek(draft.project().shown(path)).value_or("") + '\0';
  for (const auto& folder : draft.scope().folders) {
    for (const auto& name : draft.list(draft.project().shown(folder)).value_or(Strings()))
      all += draft.editable(name) ? std::to_string(stable_hash(draft.peek(name).value_or(""))) : "";
  }
  return fmt::format("{:016x}", stable_hash(all));
}

}  // namespace

class Solver::Work {
 public:
  Work(Solver& solver, const Assignment& assignment, PooledWorkspace& pooled, Workspace& workspace, const Emit& emit)
      : solver_(solver),
        options_(solver.options_),
        assignment_(assignment),
        pooled_(pooled),
        workspace_(workspace),
        emit_([this, emit](const Event& event) { return is_new_event(event) ? emit(event) : Result<>(); }),
        task_(*assignment.task, solver.recipe_.criteria, workspace, solver.baselines_, emit_),
        job_(solver.recipe_.start(task_)),
        search_(*job_, task_, pooled) {
    task_.landing_together = &solver.recipe_.landing_together;
    task_.subject.description = options_.extra_instructions;
    if (options_.budget != nullptr && options_.budget->has_model())
      model_.emplace(*options_.budget, assignment.replies);
  }

  Result<PendingChange> execute() {
    const std::optional<GivenChange>& given = assignment_.task->given;
    const Ask ask = [this](const std::string& instructions, const std::string& question) {
      return ask_once(instructions, question);
    };
    const auto preflight = [&] { return job_->preflight(model_ ? ask : Ask()); };
    if (const auto pause = given ? std::nullopt : TRY(pooled_.with_lease(emit_, preflight)))
      return PendingChange{{.status = Status::paused,
                            .diff = TRY(unified_diff(pause->files)),
                            .reasons = {{"review", pause->resume_hint}}},
                           pause->files};
    TRY(search_.prepare());
    if (!given) return solve();
    const ChangeSet& change = given->parts.change;
    if (!change.empty()) TRY(search_.consider(change, "user"));
    return result_of(search_.last(), change.empty() ? "" : "user");
  }

 private:
  // A replayed exchange is already in the journal.
  bool is_new_event(const Event& event) {
    const bool is_exchange = std::holds_alternative<Asked>(event) || std::holds_alternative<Answered>(event);
    was_answered_ |= std::holds_alternative<Answered>(event);
    const bool is_new = !is_exchange || !model_ || !model_->is_replaying();
    has_asked_ |= is_exchange && is_new;
    return is_new;
  }

  Result<std::string> ask_once(const std::string& instructions, const std::string& question) {
    TRY(emit_(Progress{"asking the model"}));
    const Reply reply =
        TRY(Result<Reply>(model_->ask({.system = instructions, .turns = {UserTurn{.text = question}}})));
    for (const Event& event :
         {Event(ConversationStarted{instructions}), Event(Asked{.text = question}), Event(Answered{reply})})
      TRY(emit_(event));
    return reply.text;
  }

  PendingChange result_of(const Attempt& attempt, const std::string& by) const {
    const Verdict& verdict = attempt.verdict;
    const Status status = status_of(attempt, solver_.recipe_, search_.baseline());
    Strings files;
    for (const auto& [path, file] : attempt.change) files.push_back(solver_.project_.shown(path));
    return {{.status = status,
             .by = by,
             .attempts = search_.attempts(),
             .diff = attempt.diff,
             .files = files,
             .reasons = search_.shown(verdict.findings()),
             .before = search_.baseline().tests,
             .after = verdict.tests,
             .evidence = status != Status::rejected ? verdict.evidence : Strings(),
             .caveats = verdict.caveats,
             .figures = verdict.figures,
             .exhibit = verdict.exhibit},
            status != Status::rejected && status != Status::review ? attempt.change : ChangeSet()};
  }

  Result<PendingChange> solve() {
    const Result<Findings> stop = propose();
    if (!stop && stop.error().kind == ErrorKind::interrupted) return tl::unexpected(stop.error());
    PendingChange pending = result_of(search_.best(), search_.best_by());
    TaskEnded& ended = pending.ended;
    const std::set<std::string> paths = paths_in(pending.change);
    append(ended.caveats, landing_warnings(solver_.project_, {paths.begin(), paths.end()}));
    if (ended.status == Status::accepted) solver_.examples_.add(pending.change, ended.diff);
    const bool capped = !stop && stop.error().kind == ErrorKind::capped;
    const bool failed = !stop && !capped;
    if (has_asked_ && !capped) options_.budget->breaker().record(outcome_of(pending, failed));
    if (search_.best().verdict.complete()) return pending;

    if (failed) ended.status = Status::error;
    if ((capped || was_stopped_) && !was_answered_ && pending.change.empty()) ended.status = Status::pending;
    // The objections to the last attempt best explain why nothing was accepted. Rules that made progress have already
    // given a reason for each test case that they left.
    Findings reasons =
        was_answered_ || pending.change.empty() ? search_.shown(search_.last().verdict.objections) : Findings();
    const Findings why = stop ? *stop : Findings{{failed ? kEnvironmentCheck : kBudgetCheck, stop.error().message}};
    reasons.insert(failed ? reasons.begin() : reasons.end(), why.begin(), why.end());
    ended.reasons.insert(pending.change.empty() || failed ? ended.reasons.begin() : ended.reasons.end(),
                         reasons.begin(), reasons.end());
    return pending;
  }

  // Gives the reasons why work remains, if any does.
  Result<Findings> propose() {
    const auto is_done = [&] { return search_.best().verdict.complete(); };
    if (const auto& earlier = assignment_.earlier_change; earlier && !is_done()) {
      if (const auto change = TRY(rebased(solver_.project_, earlier->change)))
        TRY(search_.consider(*change, earlier->ended.by));
    }
    const auto rules = solver_.may_use_rules() && !is_done() ? job_->rules() : nullptr;
    if (rules) {
      TRY(search_.improve(*rules));
      search_.add_explanations(*rules);
    }
    const auto proposer =
        is_done() || solver_.recipe_.has_rules_only || !job_->has_prompt() ? nullptr : model_or_agent();
    if (is_done() || (rules && !proposer) || !job_->has_prompt())
      return rules && search_.attempts() == 0 ? Findings{rules->stop_reason()} : Findings();
    if (solver_.recipe_.has_rules_only)
      return Findings{
          {"model", "This recipe has no prompt, so only its rewrite command can change files. Add a prompt."}};
    if (!proposer) {
      return Findings{
          {"model",
           "There is no model to ask. Set a provider's key, or give --model; run `regreen doctor` for details."}};
    }
    if (const auto reason = TRY(solver_.reason_to_stop(emit_))) {
      was_stopped_ = true;
      return Findings{*reason};
    }
    const Result<> outcome = search_.improve(*proposer);
    if (rules) search_.add_explanations(*rules);
    TRY(outcome);
    return is_done() ? Findings() : Findings{proposer->stop_reason()};
  }

  std::unique_ptr<Proposer> model_or_agent() {
    if (!model_ && options_.agent.empty()) return nullptr;
    PromptSpec prompt_spec = job_->prompt_spec();
    if (!options_.extra_instructions.empty())
      prompt_spec.instructions +=
          "\n# Further instructions, which come before the above\n" + options_.extra_instructions + "\n";
    prompt_spec.first_message = [this, first_message = prompt_spec.first_message](
                                    const Draft& draft, const Findings& findings,
                                    std::size_t byte_budget) -> Result<std::string> {
      const std::string text = draft.peek(draft.first_target()).value_or("");
      return solver_.examples_.section_for(text, byte_budget / 6) + TRY(first_message(draft, findings, byte_budget));
    };
    if (!options_.agent.empty()) {
      const auto admit = [budget = options_.budget] { return budget->count_request(); };
      return std::make_unique<Agent>(options_.agent, workspace_, prompt_spec, options_.conversation.max_attempts, admit,
                                     emit_);
    }
    // A recipe may run commands to build its first message.
    prompt_spec.first_message = [this, first_message = prompt_spec.first_message](
                                    const Draft& draft, const Findings& findings, std::size_t byte_budget) {
      return pooled_.with_lease(emit_, [&] { return first_message(draft, findings, byte_budget); });
    };
    if (const DebugTest debug_test = prompt_spec.debug_test) {
      prompt_spec.debug_test = [this, debug_test](const Draft& draft, const DebugRun& run) {
        return pooled_.with_lease(emit_, [&] { return debug_test(draft, run); });
      };
    }
    // A replayed reply may hold a whole file, which would overwrite any later edit to that file.
    const std::string fingerprint = fingerprint_of(prompt_spec.draft);
    if (fingerprint != assignment_.fingerprint) model_->forget();
    const Emit emit = [this, fingerprint](Event event) {
      if (auto* started = std::get_if<ConversationStarted>(&event)) started->fingerprint = fingerprint;
      return emit_(event);
    };
    return std::make_unique<Conversation>(*model_, prompt_spec, options_.conversation, emit);
  }

  Solver& solver_;
  const RunOptions& options_;
  const Assignment& assignment_;
  PooledWorkspace& pooled_;
  Workspace& workspace_;
  std::optional<ReplayingModel> model_;
  bool was_answered_ = false;
  bool has_asked_ = false;  // replayed replies do not count
  bool was_stopped_ = false;
  Emit emit_;
  TaskContext task_;
  std::unique_ptr<Job> job_;
  Search search_;
};

Result<std::optional<Finding>> Solver::reason_to_stop(const Emit& emit) {
  std::optional<Finding> reason =
      options_.budget != nullptr ? options_.budget->breaker().reason_to_stop() : std::nullopt;
  if (reason && !has_shown_stop_.exchange(true))
    TRY(emit(Notice{reason->message.substr(0, reason->message.find('\n'))}));
  return reason;
}

Result<PendingChange> Solver::work_on(const Assignment& assignment, PooledWorkspace& pooled, const Emit& emit) {
  if (!may_use_rules() && !assignment.earlier_change && !assignment.task->given) {
    if (const auto reason = TRY(reason_to_stop(emit)))
      return PendingChange{{.status = Status::pending, .reasons = {*reason}}};
  }
  const Stopwatch watch;
  Workspace* workspace = TRY(pooled.with_lease(emit, [&] { return pooled.workspace(); }));
  PendingChange pending = TRY(Work(*this, assignment, pooled, *workspace, emit).execute());
  if (const auto& earlier = assignment.earlier_change) {
    // No proposer can redo the task, so keep the earlier change as a patch.
    if (pending.ended.status == Status::rejected && pending.ended.attempts == 0) {
      pending.ended = {
          .status = Status::conflict,
          .by = earlier->ended.by,
          .diff = earlier->ended.diff,
          .files = earlier->ended.files,
          .reasons = {{"conflict",
                       "Another task has changed the same lines. `regreen resume --retry`, with a model or "
                       "an agent, runs this task again."}}};
    }
    pending.ended.spent_elsewhere = earlier->ended.spent_elsewhere;
  }
  pending.ended.seconds = watch.elapsed().count();
  return pending;
}

TaskEnded ended_by(const Error& error) {
  if (error.kind == ErrorKind::capped) return {.status = Status::pending, .reasons = {{kBudgetCheck, error.message}}};
  return {.status = error.kind == ErrorKind::interrupted ? Status::pending : Status::error,
          .reasons = {{error.kind == ErrorKind::usage ? "usage" : kEnvironmentCheck, error.message}}};
}

}  // namespace regreen

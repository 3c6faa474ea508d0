#include "engine/solver.h"

#include "propose/agent.h"
#include "workspace/diff.h"

namespace regreen {
namespace {

Status status_of(const Attempt& attempt, const Recipe& recipe, const Verdict& baseline) {
  if (attempt.verdict.complete()) return attempt.change.empty() ? Status::unchanged : Status::accepted;
  if (attempt.change.empty()) return recipe.without_gain;
  return attempt.verdict.sound() && attempt.verdict.score > baseline.score ? recipe.with_work_left : Status::rejected;
}

CircuitBreaker::Outcome outcome_of(const Kept& kept, bool has_error) {
  using enum CircuitBreaker::Outcome;
  if (!kept.change.empty() && kept.ended.by != "rules") return progress;
  return has_error ? error : no_progress;
}

std::string fingerprint_of(const Draft& draft) {
  std::string all;
  for (const auto& path : draft.scope().targets) all += draft.peek(draft.project().shown(path)).value_or("") + '\0';
  return fmt::format("{:016x}", stable_hash(all));
}

}  // namespace

class Solver::Work {
 public:
  Work(Solver& solver, const Assignment& assignment, Desk& desk, Workspace& workspace, const Emit& emit)
      : solver_(solver),
        options_(solver.options_),
        assignment_(assignment),
        desk_(desk),
        workspace_(workspace),
        emit_([this, emit](const Event& event) { return is_news(event) ? emit(event) : Result<>(); }),
        job_(assignment.task->start(workspace, emit_)),
        search_(*job_, desk, solver.project_, solver.recipe_, options_.wishes, emit_) {
    if (options_.budget != nullptr && options_.budget->has_model())
      model_.emplace(*options_.budget, assignment.replies);
  }

  Result<Kept> carry_out() {
    const std::optional<ChangeSet>& given = assignment_.task->given;
    const Ask ask = [this](const std::string& instructions, const std::string& question) {
      return ask_once(instructions, question);
    };
    const auto confer = [&] { return job_->confer(model_ ? ask : Ask()); };
    if (const auto pause = given ? std::nullopt : TRY(desk_.with_turn(emit_, confer)))
      return Kept{{.status = Status::paused,
                   .diff = TRY(unified_diff(pause->files)),
                   .reasons = {{"review", pause->how_to_go_on}}},
                  pause->files};
    TRY(search_.prepare());
    if (!given) return solve();
    if (!given->empty()) TRY(search_.consider(*given, "user"));
    return account_of(search_.last(), given->empty() ? "" : "user");
  }

 private:
  // The journal has a prepaid exchange already.
  bool is_news(const Event& event) {
    const bool is_exchange = std::holds_alternative<Asked>(event) || std::holds_alternative<Answered>(event);
    was_answered_ |= std::holds_alternative<Answered>(event);
    const bool is_new = !is_exchange || !model_ || !model_->is_repeating();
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

  Kept account_of(const Attempt& attempt, const std::string& by) const {
    const Verdict& verdict = attempt.verdict;
    const Status status = status_of(attempt, solver_.recipe_, search_.baseline());
    return {{.status = status,
             .by = by,
             .attempts = search_.attempts(),
             .diff = attempt.diff,
             .reasons = search_.shown(verdict.findings()),
             .before = search_.baseline().tests,
             .after = verdict.tests,
             .evidence = verdict.evidence,
             .caveats = verdict.caveats,
             .figures = verdict.figures,
             .exhibit = verdict.exhibit},
            status != Status::rejected ? attempt.change : ChangeSet()};
  }

  Result<Kept> solve() {
    const Result<Findings> stop = propose();
    if (!stop && stop.error().fault == Fault::interrupted) return tl::unexpected(stop.error());
    Kept kept = account_of(search_.best(), search_.best_by());
    TaskEnded& ended = kept.ended;
    if (ended.status == Status::accepted) solver_.precedents_.add(kept.change, ended.diff);
    const bool capped = !stop && stop.error().fault == Fault::capped;
    const bool failed = !stop && !capped;
    if (has_asked_ && !capped) options_.budget->breaker().record(outcome_of(kept, failed));
    if (search_.best().verdict.complete()) return kept;

    if (failed) ended.status = Status::error;
    if ((capped || was_stopped_) && !was_answered_ && kept.change.empty()) ended.status = Status::pending;
    // What turned the last change away says most about why there is none. Rules that got somewhere have said so case by
    // case.
    Findings reasons =
        was_answered_ || kept.change.empty() ? search_.shown(search_.last().verdict.objections) : Findings();
    const Findings why = stop ? *stop : Findings{{failed ? "environment" : "budget", stop.error().message}};
    reasons.insert(failed ? reasons.begin() : reasons.end(), why.begin(), why.end());
    ended.reasons.insert(kept.change.empty() || failed ? ended.reasons.begin() : ended.reasons.end(), reasons.begin(),
                         reasons.end());
    return kept;
  }

  // Gives the reasons why work remains, if any does.
  Result<Findings> propose() {
    const auto is_done = [&] { return search_.best().verdict.complete(); };
    if (const auto& earlier = assignment_.head_start; earlier && !is_done()) {
      if (const auto change = TRY(rebased(solver_.project_, earlier->change)))
        TRY(search_.consider(*change, earlier->ended.by));
    }
    const auto rules = solver_.may_use_rules() && !is_done() ? job_->rules() : nullptr;
    if (rules) {
      TRY(search_.improve(*rules));
      search_.let_explain(*rules);
    }
    const auto thinker = is_done() || solver_.recipe_.has_rules_only ? nullptr : model_or_agent();
    if (is_done() || (rules && !thinker))
      return rules && search_.attempts() == 0 ? Findings{rules->why_it_stopped()} : Findings();
    if (solver_.recipe_.has_rules_only)
      return Findings{{"model", "This recipe has no prompt, so only its rewrite can do anything. Give it one."}};
    if (!thinker) {
      return Findings{
          {"model", "There is no model to ask. Set a provider's key, or give --model; regreen doctor tells more."}};
    }
    if (const auto reason = TRY(solver_.reason_to_stop(emit_))) {
      was_stopped_ = true;
      return Findings{*reason};
    }
    const Result<> thought = search_.improve(*thinker);
    if (rules) search_.let_explain(*rules);
    TRY(thought);
    return is_done() ? Findings() : Findings{thinker->why_it_stopped()};
  }

  std::unique_ptr<Proposer> model_or_agent() {
    if (!model_ && options_.agent.empty()) return nullptr;
    Briefing briefing = job_->briefing();
    if (!options_.wishes.empty())
      briefing.instructions += "\n# Further instructions, which come before the above\n" + options_.wishes + "\n";
    briefing.opening = [this, opening = briefing.opening](const Draft& draft, const Findings& findings,
                                                          std::size_t room) -> Result<std::string> {
      const std::string text = draft.peek(draft.project().shown(draft.scope().targets.front())).value_or("");
      return solver_.precedents_.section_for(text, room / 6) + TRY(opening(draft, findings, room));
    };
    if (!options_.agent.empty()) {
      const auto admit = [budget = options_.budget] { return budget->count_request(); };
      return std::make_unique<Agent>(options_.agent, workspace_, briefing, options_.conversation.max_attempts, admit,
                                     emit_);
    }
    // A recipe may run something for its opening.
    briefing.opening = [this, opening = briefing.opening](const Draft& draft, const Findings& findings,
                                                          std::size_t room) {
      return desk_.with_turn(emit_, [&] { return opening(draft, findings, room); });
    };
    // A reply may hold a whole file, which would undo what someone has done to it since.
    const std::string fingerprint = fingerprint_of(briefing.draft);
    if (fingerprint != assignment_.fingerprint) model_->forget();
    const Emit emit = [this, fingerprint](Event event) {
      if (auto* started = std::get_if<ConversationStarted>(&event)) started->fingerprint = fingerprint;
      return emit_(event);
    };
    return std::make_unique<Conversation>(*model_, briefing, options_.conversation, emit);
  }

  Solver& solver_;
  const RunOptions& options_;
  const Assignment& assignment_;
  Desk& desk_;
  Workspace& workspace_;
  std::optional<Prepaid> model_;
  bool was_answered_ = false;
  bool has_asked_ = false;  // prepaid replies aside
  bool was_stopped_ = false;
  Emit emit_;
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

Result<Kept> Solver::work_on(const Assignment& assignment, Desk& desk, const Emit& emit) {
  if (!may_use_rules() && !assignment.head_start && !assignment.task->given) {
    if (const auto reason = TRY(reason_to_stop(emit))) return Kept{{.status = Status::pending, .reasons = {*reason}}};
  }
  const Stopwatch watch;
  Workspace* workspace = TRY(desk.with_turn(emit, [&] { return desk.workspace(); }));
  Kept kept = TRY(Work(*this, assignment, desk, *workspace, emit).carry_out());
  if (const auto& earlier = assignment.head_start) {
    // With no one to do it again, what was paid for is at least kept as a patch.
    if (kept.ended.status == Status::rejected && kept.ended.attempts == 0) {
      kept.ended = {.status = Status::conflict,
                    .by = earlier->ended.by,
                    .diff = earlier->ended.diff,
                    .reasons = {{"conflict",
                                 "Another task has changed the same lines. `regreen resume --retry`, with a model or "
                                 "an agent, does this one again."}}};
    }
    kept.ended.spent_elsewhere = earlier->ended.spent_elsewhere;
  }
  kept.ended.seconds = watch.elapsed().count();
  return kept;
}

TaskEnded ended_by(const Error& error) {
  if (error.fault == Fault::capped) return {.status = Status::pending, .reasons = {{"budget", error.message}}};
  return {.status = error.fault == Fault::interrupted ? Status::pending : Status::error,
          .reasons = {{error.fault == Fault::usage ? "usage" : "environment", error.message}}};
}

}  // namespace regreen

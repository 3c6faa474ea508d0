#include "engine/search.h"

#include "workspace/diff.h"

namespace regreen {

Result<> Search::prepare() {
  baseline_ = TRY(pooled_.with_lease(task_.emit(), [&] { return job_.prepare(); }));
  append(task_.subject.findings, baseline_.remaining);
  best_ = last_ = best_with_all_tests_ = {{}, baseline_};
  return task_.emit()(BaselineTaken{baseline_.tests, shown(baseline_.remaining), baseline_.report});
}

Result<> Search::improve(Proposer& proposer) {
  const auto next = [&] { return proposer.next(best_, last_); };
  while (!best_.verdict.complete()) {
    const auto proposed = proposer.uses_workspace() ? pooled_.with_lease(task_.emit(), next) : next();
    if (!proposed && proposed.error().kind != ErrorKind::interrupted) TRY(judge_with_all_tests(proposer.name()));
    const std::optional<ChangeSet> change = TRY(proposed);
    if (!change) break;
    TRY(consider(*change, proposer.name()));
    // Rules narrow their own proposals.
    if (proposer.name() != "rules") TRY(keep_sound_parts(proposer.name()));
  }
  return judge_with_all_tests(proposer.name());
}

// The whole test command has the last word, since a test may fail only for want of the tests before it.
Result<> Search::judge_with_all_tests(std::string_view by) {
  const Attempt best = best_, last = last_;
  if (best.verdict.is_provisional) {
    best_ = best_with_all_tests_;
    TRY(judge(best.change, by, true));
  }
  if (best_.verdict.complete() || last.change == best.change) return {};
  last_ = last;
  return last.verdict.is_provisional ? judge(last.change, by, true) : Result<>();
}

// The proposer still gets the verdict on its whole change, so that it can mend the rest.
Result<> Search::keep_sound_parts(std::string_view by) {
  // A later check may object to a part only once the earlier checks pass.
  constexpr int kMaxNarrowings = 3;
  const Attempt whole = last_;
  for (int narrowings = 0; narrowings < kMaxNarrowings && !last_.verdict.sound(); ++narrowings) {
    const std::optional<ChangeSet> rest = TRY(job_.without_rejected_parts(best_, last_));
    if (!rest || *rest == last_.change) break;
    TRY(judge(*rest, by));
  }
  if (!best_.verdict.complete()) last_ = whole;
  return {};
}

Result<> Search::consider(const ChangeSet& proposed, std::string_view by) {
  const ChangeSet change = task_.task().given ? proposed : TRY(job_.with_implied_edits(proposed));
  ++attempts_;
  return judge(change, by);
}

Result<> Search::judge(const ChangeSet& change, std::string_view by, bool runs_all_tests) {
  const bool is_stale =
      std::exchange(criteria_version_, job_.criteria_version()) != job_.criteria_version() || runs_all_tests;
  if (change == best_.change && !is_stale) {
    last_ = best_;
  } else if (change != last_.change || is_stale) {
    const Proposal proposal{.change = change,
                            .is_generated = by == "model" || by == "agent",
                            .inherited = by_rules_,
                            .runs_all_tests = runs_all_tests};
    Verdict verdict =
        TRY(pooled_.with_low_priority_lease(task_.emit(), [&] { return run_checks(task_, job_.checks(), proposal); }));
    const ChangeSet final_change = std::exchange(verdict.final_change, {}).value_or(change);
    const std::string diff = TRY(unified_diff(final_change));
    last_ = {final_change, std::move(verdict), diff};
  }
  const Verdict& verdict = last_.verdict;
  if (verdict.complete() || (verdict.sound() && verdict.score > best_.verdict.score)) {
    best_ = last_;
    best_by_ = by;
    if (!verdict.is_provisional) best_with_all_tests_ = best_;
    if (by == "rules") by_rules_ = best_.change;
  }
  Findings unsettled = verdict.remaining;
  append(unsettled, verdict.questions);
  return task_.emit()(
      Judged{std::string(by), last_.diff, shown(verdict.objections), shown(unsettled), verdict.tests, verdict.figures});
}

Findings Search::shown(Findings findings) const {
  for (auto& finding : findings) finding.path = task_.project().shown(finding.path);
  return findings;
}

}  // namespace regreen

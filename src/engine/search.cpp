#include "engine/search.h"

#include "workspace/diff.h"

namespace regreen {

Result<> Search::prepare() {
  baseline_ = TRY(pooled_.with_lease(task_.emit(), [&] { return job_.prepare(); }));
  append(task_.subject.findings, baseline_.remaining);
  best_ = last_ = {{}, baseline_};
  return task_.emit()(BaselineTaken{baseline_.tests, shown(baseline_.remaining), baseline_.report});
}

Result<> Search::improve(Proposer& proposer) {
  const auto next = [&] { return proposer.next(best_, last_); };
  while (!best_.verdict.complete()) {
    const std::optional<ChangeSet> change =
        TRY(proposer.uses_workspace() ? pooled_.with_lease(task_.emit(), next) : next());
    if (!change) break;
    TRY(consider(*change, proposer.name()));
  }
  return {};
}

Result<> Search::consider(const ChangeSet& change, std::string_view by) {
  ++attempts_;
  const bool is_stale = std::exchange(criteria_version_, job_.criteria_version()) != job_.criteria_version();
  if (change == best_.change && !is_stale) {
    last_ = best_;
  } else if (change != last_.change || is_stale) {
    const Proposal proposal{.change = change, .is_generated = by == "model" || by == "agent", .inherited = by_rules_};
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

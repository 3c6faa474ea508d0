#include "engine/search.h"

#include "judge/still_used.h"
#include "workspace/diff.h"

namespace regreen {

Result<> Search::prepare() {
  baseline_ = TRY(pooled_.with_lease(emit_, [&] { return job_.prepare(); }));
  best_ = last_ = {{}, baseline_};
  return emit_(BaselineTaken{baseline_.tests, shown(baseline_.remaining), baseline_.report});
}

Result<> Search::improve(Proposer& proposer) {
  const auto next = [&] { return proposer.next(best_, last_); };
  while (!best_.verdict.complete()) {
    const std::optional<ChangeSet> change = TRY(proposer.uses_workspace() ? pooled_.with_lease(emit_, next) : next());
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
    Verdict verdict = TRY(pooled_.with_low_priority_lease(emit_, [&] { return judge(change, by); }));
    const ChangeSet finished = std::exchange(verdict.finished, {}).value_or(change);
    const std::string diff = TRY(unified_diff(finished));
    last_ = {finished, std::move(verdict), diff};
  }
  const Verdict& verdict = last_.verdict;
  if (verdict.complete() || (verdict.sound() && verdict.score > best_.verdict.score)) {
    best_ = last_;
    best_by_ = by;
    if (by == "rules") by_rules_ = best_.change;
  }
  return emit_(Judged{std::string(by), last_.diff, shown(verdict.objections), shown(verdict.remaining), verdict.tests,
                      verdict.figures});
}

// No recipe's tests need cover what a change removes, so every recipe gets these checks.
Result<Verdict> Search::judge(const ChangeSet& change, std::string_view by) {
  Verdict verdict = TRY(job_.judge(change));
  if (!verdict.sound()) return verdict;
  verdict.objections = TRY(check_removals_unused(project_, change, with_change({}, change), recipe_.landing_together));
  if (verdict.sound() && (by == "model" || by == "agent")) {
    TaskSubject subject = TRY(job_.subject());
    append(subject.findings, baseline_.remaining);
    subject.description += "\n" + extra_instructions_;
    // The model goes on from what the rules did, and does not answer for that.
    const Findings inherited = check_removals_related(by_rules_, subject);
    for (const auto& finding : check_removals_related(change, subject)) {
      if (std::ranges::count(inherited, finding) == 0) verdict.objections.push_back(finding);
    }
  }
  return verdict;
}

Findings Search::shown(Findings findings) const {
  for (auto& finding : findings) finding.path = project_.shown(finding.path);
  return findings;
}

}  // namespace regreen

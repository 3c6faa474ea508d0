#include "engine/search.h"

#include "workspace/diff.h"

namespace regreen {

Result<> Search::prepare() {
  baseline_ = TRY(released(job_.prepare()));
  best_ = last_ = {{}, baseline_};
  return emit_(BaselineTaken{baseline_.tests, shown(baseline_.remaining)});
}

Result<> Search::improve(Proposer& proposer) {
  while (!best_.verdict.complete()) {
    const std::optional<ChangeSet> change = TRY(proposer.next(best_, last_));
    if (!change) break;
    TRY(consider(*change, proposer.name()));
  }
  return {};
}

Result<> Search::consider(const ChangeSet& change, std::string_view by) {
  ++attempts_;
  if (change == best_.change) {
    last_ = best_;
  } else if (change != last_.change) {
    last_ = {change, TRY(released(job_.judge(change)))};
  }
  const Verdict& verdict = last_.verdict;
  if (verdict.complete() || (verdict.sound() && verdict.score > best_.verdict.score)) {
    best_ = last_;
    best_by_ = by;
  }
  return emit_(Judged{std::string(by), TRY(unified_diff(change)), shown(verdict.objections), shown(verdict.remaining),
                      verdict.tests});
}

Findings Search::shown(Findings findings) const {
  for (auto& finding : findings) finding.path = workspace_.project().shown(finding.path);
  return findings;
}

Result<Verdict> Search::released(Result<Verdict> verdict) {
  if (workspace_.has_resident()) return verdict;
  for (const auto& notice : TRY(workspace_.release())) TRY(emit_(Notice{notice}));
  return verdict;
}

}  // namespace regreen

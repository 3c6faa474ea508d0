#include "engine/recipe.h"

namespace regreen {
namespace {

using Trial = std::function<Result<Findings>(const Changes&)>;

Result<> admit(const Changes& candidates, const Trial& trial, Changes& admitted, Objections& objections) {
  Changes together = admitted;
  together.insert(candidates.begin(), candidates.end());
  Findings findings = TRY(trial(together));
  if (findings.empty()) {
    admitted = std::move(together);
  } else if (candidates.size() == 1) {
    if (!admitted.empty())
      findings.insert(findings.begin(), {"together", "This change passes alone, but not together with the others."});
    objections[candidates.begin()->first] = findings;
  } else {
    const auto middle = std::next(candidates.begin(), std::ssize(candidates) / 2);
    TRY(admit({candidates.begin(), middle}, trial, admitted, objections));
    TRY(admit({middle, candidates.end()}, trial, admitted, objections));
  }
  return {};
}

}  // namespace

FileOverlay overlay_of(const Changes& changes) {
  FileOverlay overlay;
  for (const auto& [target, pending] : changes) overlay = with_change(std::move(overlay), pending->change);
  return overlay;
}

Result<Objections> bisect(const Changes& changes, const Trial& trial) {
  Changes admitted;
  Objections objections;
  TRY(admit(changes, trial, admitted, objections));
  return objections;
}

}  // namespace regreen

#include "recipes/speedup/confirmation.h"

#include "base/shell.h"
#include "judge/outcomes.h"
#include "runners/run_tests.h"

namespace regreen::speedup {
namespace {

constexpr TimeLimits kUsualLimits{.total = Seconds(3600), .silence = Seconds(300)};

Result<Findings> run_plainly(Workspace& workspace, const RecipeOptions& options, const Changes& changes) {
  View view;
  Strings files;
  for (const auto& [target, change] : changes) {
    view = with_change(view, change);
    files.push_back(shell_path(target));
  }
  TRY(workspace.reset(view));
  const TimeLimits limits{kUsualLimits.total, options.timeout.value_or(kUsualLimits.silence)};
  const Ledger ledger = TRY(run_tests(workspace, {command_with(options.test, join(files, " ")), limits}));
  return ledger.green() ? Findings() : failures_of(ledger);
}

}  // namespace

Result<Objections> confirm(Workspace& workspace, const RecipeOptions& options, const Changes& changes) {
  const Findings together = TRY(run_plainly(workspace, options, changes));
  if (together.empty()) return Objections();
  if (changes.size() == 1) return Objections{{changes.begin()->first, together}};
  // Each joins those that have passed. If the originals fail together too, passing alone is all that can be asked.
  Changes originals = changes;
  for (auto& [target, change] : originals) change.clear();
  const bool can_run_together = TRY(run_plainly(workspace, options, originals)).empty();
  Objections objections;
  Changes passed;
  for (const auto& change : changes) {
    Changes tried = can_run_together ? passed : Changes();
    tried.insert(change);
    objections[change.first] = TRY(run_plainly(workspace, options, tried));
    if (objections[change.first].empty()) passed = tried;
  }
  return objections;
}

}  // namespace regreen::speedup

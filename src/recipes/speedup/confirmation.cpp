#include "recipes/speedup/confirmation.h"

#include "base/shell.h"
#include "judge/outcomes.h"
#include "testing/run_tests.h"

namespace regreen::speedup {
namespace {

Result<Findings> run_plainly(Workspace& workspace, const RecipeOptions& options, const Changes& changes,
                             const FileOverlay& overlay) {
  Strings files;
  for (const auto& [target, kept] : changes) files.push_back(shell_path(target));
  TRY(workspace.reset(overlay));
  const TimeLimits limits = limits_for_many(options.timeout);
  const TestReport report = TRY(run_tests(workspace, {command_with(options.test, join(files, " ")), limits}));
  return report.green() ? Findings() : failures_of(report);
}

}  // namespace

Result<Objections> confirm(Workspace& workspace, const RecipeOptions& options, const Changes& changes) {
  const auto trial = [&](const Changes& some) { return run_plainly(workspace, options, some, overlay_of(some)); };
  const Findings together = TRY(trial(changes));
  if (together.empty()) return Objections();
  if (changes.size() == 1) return Objections{{changes.begin()->first, together}};
  if (TRY(run_plainly(workspace, options, changes, {})).empty()) return bisect(changes, trial);
  // The originals fail together too, so passing alone is all that can be asked.
  Objections objections;
  for (const auto& change : changes) objections[change.first] = TRY(trial({change}));
  return objections;
}

}  // namespace regreen::speedup

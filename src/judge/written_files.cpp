#include "judge/written_files.h"

#include "judge/file_roles.h"
#include "judge/test_files.h"
#include "syntax/language.h"

namespace regreen {
namespace {

// Other files among the tests may well be their output, such as a database or a log.
bool must_stay(const std::string& path, const Baseline& baseline, const Scope& scope) {
  if (has(baseline.written, path)) return false;
  if (scope.is_target(path) || has(scope.tests, path) || is_runner_setting(path) || path.ends_with(".snap"))
    return true;
  // A baseline that stopped early did not get to generate its sources.
  return !languages_of(path).empty() && (is_test_file(path) || baseline.report.errors.empty());
}

}  // namespace

Result<Findings> writes_to_sources(const Workspace& workspace, const FileOverlay& overlay, const Baseline& baseline,
                                   const Scope& scope) {
  const Project& project = workspace.project();
  Findings findings;
  for (const auto& path : workspace.written()) {
    if (!must_stay(path, baseline, scope) || !file_exists(project, path, overlay)) continue;
    const auto before = project.read(path, overlay);
    // A file that the run has made unreadable has changed.
    if (const auto after = workspace.read(path); before && after && *before == *after) continue;
    const bool ignored_by_git = !has(TRY(project.list(path, overlay)), path);
    if (ignored_by_git) continue;
    if (!before) return tl::unexpected(before.error());
    findings.push_back(
        {"writes", "The test run changed this file. The code must not write to sources or tests.", path});
  }
  return findings;
}

}  // namespace regreen

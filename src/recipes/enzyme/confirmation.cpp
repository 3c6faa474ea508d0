#include "recipes/enzyme/confirmation.h"

#include <algorithm>

#include "base/shell.h"
#include "judge/outcomes.h"
#include "recipes/enzyme/warm_jest.h"

namespace regreen::enzyme {
namespace {

bool falls_short(const TestReport& report, const std::string& path, const TaskEnded& ended) {
  const auto count = [&](Outcome outcome) {
    return std::ranges::count_if(report.tests,
                                 [&](const TestResult& test) { return test.file == path && test.outcome == outcome; });
  };
  const Tally expected = ended.before.value_or(Tally());
  return std::ranges::count(report.errors, path, &RunError::file) > 0 || count(Outcome::passed) < expected.passed ||
         count(Outcome::failed) > expected.failed;
}

}  // namespace

Result<TestReport> Confirmation::run(Workspace& workspace, const FileOverlay& overlay,
                                     const std::string& command) const {
  TRY(workspace.reset(overlay));
  return run_tests(workspace, {command, limits_for_many(timeout_)});
}

Result<Findings> Confirmation::compare(Workspace& workspace, const FileOverlay& base, const ChangeSet& change,
                                       const std::string& command) const {
  const TestReport before = TRY(run(workspace, base, command));
  const TestReport after = TRY(run(workspace, with_change(base, change), command));
  if (before.tests.empty()) {
    return Findings{{"ledger", "The test command runs no test here, with or without the change.", "", 0,
                     excerpt(before.exit.output, 2000)}};
  }
  Findings findings = check_no_test_lost(before, after, {});
  // A run that was cut short says nothing of the tests that it did not reach, even if the run before it was too.
  const bool is_cut_short = after.exit.timed_out || std::ranges::count(after.errors, "", &RunError::file) > 0;
  if (findings.empty() && (is_cut_short || after.errors.size() > before.errors.size())) findings = failures_of(after);
  return findings;
}

Result<Objections> Confirmation::confirm(Workspace& workspace, const Changes& changes) const {
  const Project& project = workspace.project();
  std::vector<fs::path> files;
  for (const auto& [target, kept] : changes) files.push_back(workspace.root() / project.from_root(target));
  const TestReport report = TRY(run(workspace, overlay_of(changes), command_for_files(command_, files)));

  Objections objections;
  for (const auto& [target, kept] : changes) {
    const std::string path = project.from_root(target);
    if (!falls_short(report, path, kept->ended)) continue;
    const std::string command = command_for_files(command_, {workspace.root() / path});
    objections[target] = TRY(compare(workspace, before(kept->change), kept->change, command));
    // Tests only affect one another through the other files that they change.
    Changes suspects = changes;
    std::erase_if(suspects,
                  [&](const auto& other) { return other.first == target || other.second->change.size() == 1; });
    if (!objections[target].empty() || suspects.empty()) continue;
    const Objections of_others = TRY(bisect(suspects, [&](const Changes& some) -> Result<Findings> {
      const TestReport beside = TRY(run(workspace, with_change(overlay_of(some), kept->change), command));
      return falls_short(beside, path, kept->ended) ? failures_of(beside) : Findings();
    }));
    for (const auto& [other, findings] : of_others) append(objections[other], findings);
  }
  return objections;
}

Result<Findings> Confirmation::check_other_tests(Workspace& workspace, const FileOverlay& base, const ChangeSet& change,
                                                 const Strings& components) const {
  Strings arguments = {"--findRelatedTests"};
  for (const auto& path : components) arguments.push_back(workspace.root() / path);
  return compare(workspace, base, change, command_with(command_, shell_command(arguments)));
}

}  // namespace regreen::enzyme

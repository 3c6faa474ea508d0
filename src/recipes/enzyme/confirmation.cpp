#include "recipes/enzyme/confirmation.h"

#include <algorithm>

#include "base/shell.h"
#include "judge/outcomes.h"
#include "recipes/enzyme/warm_jest.h"

namespace regreen::enzyme {
namespace {

constexpr TimeLimits kUsualLimits{.total = Seconds(3600), .silence = Seconds(300)};

}  // namespace

Result<Ledger> Confirmation::run(Workspace& workspace, const View& view, const std::string& command) const {
  TRY(workspace.reset(view));
  return run_tests(workspace, {command, timeout_ ? TimeLimits{kUsualLimits.total, *timeout_} : kUsualLimits});
}

Result<Findings> Confirmation::compare(Workspace& workspace, const View& base, const ChangeSet& change,
                                       const std::string& command) const {
  const Ledger before = TRY(run(workspace, base, command));
  const Ledger after = TRY(run(workspace, with_change(base, change), command));
  if (before.tests.empty()) {
    return Findings{{"ledger", "The test command runs no test here, with or without the change.", "", 0,
                     excerpt(before.exit.output, 2000)}};
  }
  Findings findings = check_ledger(before, after, {});
  if (findings.empty() && after.errors.size() > before.errors.size()) findings = failures_of(after);
  return findings;
}

Result<Objections> Confirmation::confirm(Workspace& workspace, const Changes& changes) const {
  View view;
  std::vector<fs::path> files;
  for (const auto& [target, change] : changes) {
    view = with_change(view, change);
    files.push_back(workspace.root() / expected_.at(target).path);
  }
  const Ledger ledger = TRY(run(workspace, view, command_for_files(command_, files)));

  Objections objections;
  for (const auto& [target, change] : changes) {
    const Expected& expected = expected_.at(target);
    const auto count = [&](Outcome outcome) {
      return std::ranges::count_if(
          ledger.tests, [&](const TestResult& test) { return test.file == expected.path && test.outcome == outcome; });
    };
    const bool errs = std::ranges::count(ledger.errors, expected.path, &RunError::file) > 0;
    if (!errs && count(Outcome::passed) >= expected.tests.passed && count(Outcome::failed) <= expected.tests.failed)
      continue;
    View base;
    for (const auto& [path, file] : change) base[path] = file.before;
    objections[target] =
        TRY(compare(workspace, base, change, command_for_files(command_, {workspace.root() / expected.path})));
  }
  return objections;
}

Result<Findings> Confirmation::check_other_tests(Workspace& workspace, const View& base, const ChangeSet& change,
                                                 const Strings& components) const {
  Strings arguments = {"--findRelatedTests"};
  for (const auto& path : components) arguments.push_back(workspace.root() / path);
  return compare(workspace, base, change, command_with(command_, shell_command(arguments)));
}

}  // namespace regreen::enzyme

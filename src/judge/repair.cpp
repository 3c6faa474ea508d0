#include "judge/repair.h"

#include <algorithm>
#include <set>

#include "judge/outcomes.h"
#include "judge/test_files.h"

namespace regreen {

Result<const Repair*> Repair::of(CheckContext& context) {
  return context.memo.get<Repair>([&]() -> Result<Repair> {
    const TaskContext& task = context.task;
    const Project& project = task.project();
    TRY(task.show_progress("checking that the tests pass for the right reason"));
    const TestRunPair& run = TRY(context.test_runs())->front();
    const ChangedFiles& files = *TRY(context.files());
    const FileOverlay overlay = context.overlay();
    std::vector<Source> tests = task.tests;
    if (run.baseline->report.tests.empty())
      tests = TRY(find_test_files(run.report, run.command.after, task.task().files, project, overlay));
    for (const auto& file : files)
      std::ranges::replace_if(tests, [&](const Source& test) { return test.path() == file.path(); }, file.after);
    TestValues values(TRY(with_shared_fixtures(tests, project, overlay)), files);
    const bool has_linked_tests =
        std::erase_if(tests, [&](const Source& test) { return !project.is_reached_without_links(test.path()); }) > 0;
    return Repair{run.session, *run.baseline, run.report, files, std::move(tests), std::move(values), has_linked_tests};
  });
}

Strings Repair::repaired_that(Outcome outcome, const TestReport& other) const {
  if (green.runners.empty()) {
    const bool matches = other.exit.ok() == (outcome == Outcome::passed) && !other.exit.timed_out;
    return matches && !baseline.report.green() ? Strings{"the test command"} : Strings();
  }
  std::set<const TestResult*> repaired;
  for (const auto& [before, after] : pair_tests(baseline.report, green)) {
    const bool passes = after != nullptr && after->outcome == Outcome::passed && !has(baseline.flaky, after->id);
    if (passes && (before == nullptr || before->outcome == Outcome::failed)) repaired.insert(after);
  }
  Strings ids;
  for (const auto& [ours, theirs] : pair_tests(green, other)) {
    if (repaired.contains(ours) && theirs != nullptr && theirs->outcome == outcome) ids.push_back(ours->id);
  }
  return ids;
}

}  // namespace regreen

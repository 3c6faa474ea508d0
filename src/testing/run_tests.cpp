#include "testing/run_tests.h"

#include <utility>

#include "testing/fresh_reports.h"
#include "testing/left_out.h"
#include "testing/probes.h"
#include "testing/refusals.h"
#include "testing/reports.h"
#include "testing/tap_reader.h"

namespace regreen {
namespace {

Result<Exit> run_watched(Workspace& workspace, const Probes& probes, const TestRun& run, TapReader& tap) {
  std::uintmax_t seen = 0;
  const auto progressed = [&] {
    const std::uintmax_t now = probes.bytes_reported();
    return std::exchange(seen, now) != now;
  };
  const auto on_output = [&](std::string_view bytes) { tap.append(bytes); };
  return workspace.run(probes.command_for(run),
                       {.limits = run.limits, .on_output = on_output, .progressed = progressed});
}

void read_report(const fs::path& path, Recorder& recorder) {
  const fs::path format = path.extension();
  if (format == ".events") read_events(path, recorder);
  if (format == ".go") read_go(path, recorder);
  if (format == ".cargo") read_cargo(path, recorder);
  if (format == ".ctest") read_junit(path, "ctest", "", recorder);
  if (format == ".xml") read_junit(path, "gtest", "", recorder);
  if (format == ".maven") recorder.start("maven");  // empty: its reports are in the project
}

// Makes sure that a run which is not green says why.
void explain_outcome(Recorder& recorder) {
  const Exit& exit = recorder.exit();
  if (recorder.has(Outcome::failed) || recorder.has_error_in_a_file()) return;
  if (const std::string refusal = exit.ok() ? "" : refusal_in(exit.output); !refusal.empty()) recorder.refused(refusal);
  if (recorder.runners().empty() || recorder.has_error()) return;
  if (exit.timed_out) {
    recorder.error("", "no test failed, but the command ran out of time\n" + exit.output);
  } else if (!recorder.has(Outcome::passed)) {
    recorder.ran_no_test();
    recorder.error("", "no test ran\n" + exit.output);
  } else if (!exit.ok()) {
    recorder.error("", fmt::format("no test failed, but the command exited with {}\n{}", exit.status, exit.output));
  }
}

}  // namespace

Result<TestReport> run_tests(Workspace& workspace, const TestRun& run) {
  const Probes probes(workspace);
  TRY(probes.install());
  TRY(probes.select(run.options.only));
  TapReader tap;
  Exit exit = TRY(run_watched(workspace, probes, run, tap));
  return collect_report(workspace, probes, run, std::move(exit), &tap);
}

TestReport collect_report(const Workspace& workspace, const Probes& probes, const TestRun& run, Exit exit,
                          TapReader* tap) {
  Recorder recorder(workspace, std::move(exit));
  for (const auto& path : probes.reports()) read_report(path, recorder);
  read_fresh_reports(workspace, probes, run.command, recorder);
  read_transcript(recorder);
  // Under a known runner, TAP is either its own report over again or something that a test printed.
  if (tap != nullptr && recorder.runners().empty()) tap->report_to(recorder);
  if (probes.shim_saw_filter()) recorder.filtered();
  explain_outcome(recorder);

  TestReport report = recorder.take();
  leave_out_failures(run.to_leave_out, report);
  if (run.options.only.empty()) return report;
  // Keep only the selected tests. Some runners also list unselected tests, or run parents and tests of the same name.
  std::set<std::string> selected;
  for (const auto& test : run.options.only) selected.insert(test.id);
  std::erase_if(report.tests, [&](const TestResult& test) { return !selected.contains(test.id); });
  report.filtered = true;
  return report;
}

}  // namespace regreen

#include "runners/run_tests.h"

#include <utility>

#include "runners/fresh_reports.h"
#include "runners/probes.h"
#include "runners/refusals.h"
#include "runners/reports.h"

namespace regreen {
namespace {

Result<Exit> run_watched(Workspace& workspace, const Probes& probes, const TestRun& run) {
  std::uintmax_t seen = 0;
  const auto progressed = [&] {
    const std::uintmax_t now = probes.bytes_reported();
    return std::exchange(seen, now) != now;
  };
  return workspace.run(probes.command_for(run), {.limits = run.limits, .progressed = progressed});
}

void read_report(const fs::path& report, Recorder& recorder) {
  const fs::path format = report.extension();
  if (format == ".events") read_events(report, recorder);
  if (format == ".go") read_go(report, recorder);
  if (format == ".cargo") read_cargo(report, recorder);
  if (format == ".ctest") read_junit(report, "ctest", "", recorder);
  if (format == ".xml") read_junit(report, "gtest", "", recorder);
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

Result<Ledger> run_tests(Workspace& workspace, const TestRun& run) {
  if (run.only && run.only->selector.empty()) {
    return fail(Fault::usage, "{} cannot run {} alone", run.only->runner, run.only->id);
  }
  const Probes probes(workspace);
  TRY(probes.install());
  Recorder recorder(workspace, TRY(run_watched(workspace, probes, run)));
  for (const auto& report : probes.reports()) read_report(report, recorder);
  read_fresh_reports(workspace, probes, run.command, recorder);
  read_transcript(recorder);
  if (probes.shim_saw_filter()) recorder.filtered();
  explain_outcome(recorder);

  Ledger ledger = recorder.take();
  if (run.only) {
    // Some runners list the tests that they left out, and some run its namesakes or its parents too.
    std::erase_if(ledger.tests, [&](const TestResult& test) { return test.id != run.only->id; });
    ledger.filtered = true;
  }
  return ledger;
}

}  // namespace regreen

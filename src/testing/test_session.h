#pragma once

#include <optional>
#include <string>

#include "testing/run_tests.h"
#include "testing/warm_runner.h"

namespace regreen {

// Runs one test command in one workspace, on versions of the project. Other sessions may use the workspace in between.
class TestSession {
 public:
  // With no `timeout`, the limits are generous until calibrate() has seen a run.
  TestSession(Workspace& workspace, std::string command, std::optional<Seconds> timeout, Strings to_leave_out = {});

  // Resets the workspace to `overlay`, and runs the tests.
  Result<TestReport> run(const FileOverlay& overlay, const TestOptions& options = {});

  // Runs the tests on the overlay of the last run(), with `files` on top. Builds are kept from run to run.
  Result<TestReport> rerun(const FileOverlay& files, const TestOptions& options = {});

  // As rerun(), but in a warm runner if the runner of the last run() supports that. Measures no coverage.
  Result<TestReport> rerun_warm(const FileOverlay& files, const TestOptions& options = {});

  bool stays_warm() const { return warm_kind_ != WarmRunner::Kind::none; }

  // Whether a rerun_warm() costs little more than its tests.
  bool reruns_quickly() const { return warm_kind_ == WarmRunner::Kind::in_memory; }

  // Returns to the overlay of the last run(), and discards what the runs since have written.
  Result<> reset();

  // Ends the warm runner, if any. Until the next run(), each rerun_warm() starts the command afresh.
  Result<> go_cold();

  // From now on no run may take much longer than `baseline` did.
  void calibrate(const TestReport& baseline);

  // Resets the workspace before every run, for tests that fail on files that an earlier run left behind.
  void keep_nothing_between_runs() { resets_before_each_run_ = true; }

  Workspace& workspace() const { return workspace_; }
  const std::string& command() const { return command_; }

 private:
  Result<> put_on_top(const FileOverlay& files);
  TestRun run_with(const TestOptions& options) const;
  Result<std::optional<TestReport>> try_warm(const FileOverlay& files, const TestOptions& options);

  Workspace& workspace_;
  std::string command_;
  Strings to_leave_out_;
  bool limits_given_;
  TimeLimits limits_;
  bool resets_before_each_run_ = false;
  FileOverlay overlay_;
  FileOverlay replaced_;  // the files that the last rerun() replaced, as they were
  int generation_ = -1;   // Workspace::generation() after this session's last reset
  Seconds cold_time_{};   // the duration of the last run()
  WarmRunner warm_;
  WarmRunner::Kind warm_kind_ = WarmRunner::Kind::none;
  bool is_only_runner_ = false;  // whether the last run() showed that no other runner follows the warm runner
  int refusals_ = 0;             // consecutive requests that the warm runner could not serve
  int cold_runs_due_ = 0;        // cold runs to make before the warm runner is asked again
};

}  // namespace regreen

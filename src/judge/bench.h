#pragma once

#include <functional>
#include <optional>
#include <string>

#include "runners/run_tests.h"

namespace regreen {

// One test command in one workspace.
class Bench {
 public:
  // With no `timeout`, the limits are generous until calibrate() has seen a run.
  Bench(Workspace& workspace, std::string command, std::optional<Seconds> timeout);

  // In a fresh workspace.
  Result<Ledger> run(const View& view);

  // On the view of the last run() with `files` in place of its own. Builds are kept from run to run.
  Result<Ledger> vary(const View& files, const std::optional<TestResult>& only = {});

  // From now on no run may take much longer than this one.
  void calibrate(const Ledger& baseline);

  // For tests that fail on what an earlier run left behind.
  void keep_nothing_between_runs() { always_fresh_ = true; }

  Workspace& workspace() const { return workspace_; }
  const std::string& command() const { return command_; }

 private:
  Workspace& workspace_;
  std::string command_;
  bool limits_given_;
  TimeLimits limits_;
  bool always_fresh_ = false;
  View view_;
  View replaced_;  // what the last variation stands in for
};

}  // namespace regreen

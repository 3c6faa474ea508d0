#pragma once

#include <optional>
#include <string>

#include "testing/probe_server.h"
#include "testing/probes.h"
#include "testing/run_tests.h"

namespace regreen {

// A test runner that the user's command starts once, and that then runs tests on edited files. docs/runners.md has
// the protocol.
class WarmRunner {
 public:
  explicit WarmRunner(Workspace& workspace);

  enum class Kind {
    none,       // the runner cannot stay warm
    in_memory,  // the probe supplies the edited files, and a run costs little more than its tests
    on_disk,    // the probe writes the edited files and restores them, and each run starts new workers
  };

  // How the runner that gave `report` can stay warm.
  Kind kind_for(const TestReport& report) const;

  bool is_running() const { return server_.is_running(); }

  // Starts on the workspace's current files. Fails with ErrorKind::environment if no runner is ready in time.
  Result<> start(const TestRun& run);
  Result<> stop() { return server_.stop(); }

  // Returns nullopt if the runner cannot use `files`, as when it had loaded one of them before its first request.
  Result<std::optional<TestReport>> run(const TestRun& run, const FileOverlay& files);

 private:
  fs::path folder() const { return workspace_.shared_folder() / "warm-runner"; }
  Result<> write_request(const TestRun& run, const FileOverlay& files) const;
  std::string output() const;  // what the last run printed

  Workspace& workspace_;
  Probes probes_;
  ProbeServer server_;
  Seconds time_to_load_{};  // how long the probe lets a run load files before its time limit starts
};

}  // namespace regreen

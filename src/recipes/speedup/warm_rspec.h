#pragma once

#include <optional>

#include "recipes/speedup/execution.h"
#include "testing/probe_server.h"
#include "testing/probes.h"

namespace regreen::speedup {

// Which examples to run, in what order, and how much to record.
struct Order {
  std::string name = "defined";  // or "reverse", "rand:SEED" as RSpec has it, or "worst:ID ID..." as in orders.rb
  std::string watch = "all";     // or "state" for more, "counts" for less, or "nothing" to only list the examples
  Strings only;                  // the ids of the examples to run, or empty for all

  Strings followed_by;            // the paths of more specs to run
  bool removes_fixtures = false;  // the run starts without the rows of fixtures that earlier runs have left

  std::map<std::string, std::string> to_compile;  // Ruby code by a plain name, to be checked and not run
  const FileOverlay* switches = nullptr;          // the project's files, with a switch for each mutant
  std::optional<int> mutant;                      // the switch to turn on
  Strings refused;                                // what a mutant may not do, as in mutants.rb
  std::optional<Seconds> limit;
};

// The project's application, booted by the user's command, and forked for each run of a spec.
class WarmRspec {
 public:
  WarmRspec(Workspace& workspace, std::string command, std::optional<Seconds> timeout);

  // Runs the given version of a spec, not the file on disk. A failure of RSpec is reported in the trace's error.
  Result<SpecRun> run(std::shared_ptr<const SpecFiles> spec_files, const Order& order);

  // Runs the unchanged spec. If it fails in a fork and passes without forking, later runs do not fork.
  Result<SpecRun> run_original(const std::shared_ptr<const SpecFiles>& spec_files, const Order& order);

  // Has the next run boot the project's own files.
  Result<> unload_switches() { return workspace_.reset({}); }

  bool forks() const { return forks_; }
  Workspace& workspace() const { return workspace_; }

 private:
  Result<Command> prepare_boot(const Spec& spec, const Order& order);
  Result<> send_request(const Spec& spec, const Order& order) const;
  Result<std::string> run_in_fork(const Spec& spec, const Order& order);
  Result<std::string> run_alone(const Spec& spec, const Order& order);
  bool needs_other_files(const Order& order) const;
  Seconds limit(const Order& order) const;
  fs::path folder() const { return workspace_.shared_folder() / "speedup/probe"; }

  Workspace& workspace_;
  std::string command_;
  std::optional<Seconds> timeout_;
  std::optional<Probes> probes_;
  ProbeServer server_;
  Strings preloaded_;
  FileOverlay switches_;  // those that the server has loaded. With none turned on, they change nothing
  std::optional<Seconds> original_time_;
  bool forks_ = true;
};

}  // namespace regreen::speedup

#pragma once

#include <optional>

#include "recipes/speedup/execution.h"
#include "testing/probe_server.h"
#include "testing/probes.h"

namespace regreen::speedup {

struct Order {
  std::string name = "defined";  // or "reverse", or "rand:SEED" as RSpec has it
  std::string watch = "all";     // or "steps", "counts", or "nothing" to list the examples and run none
  Strings only;                  // ids of examples
};

// The project's application, booted by the user's command, and forked for each run of a spec.
class WarmRspec {
 public:
  WarmRspec(Workspace& workspace, std::string command, std::optional<Seconds> timeout);

  // Runs a version of a spec in place of the tree's. What goes wrong in RSpec is the trace's error.
  Result<Observed> run(std::shared_ptr<const Library> library, const Order& order);

  // Runs a spec as it stands in the project, and stops forking if that is what it fails from.
  Result<Observed> run_original(const std::shared_ptr<const Library>& library, const Order& order);

  bool forks() const { return forks_; }

 private:
  Result<Command> prepare_boot(const Spec& spec);
  Result<> send_request(const Spec& spec, const Order& order) const;
  Result<std::string> run_in_fork(const Spec& spec, const Order& order);
  Result<std::string> run_alone(const Spec& spec, const Order& order);
  Seconds limit() const;
  fs::path folder() const { return workspace_.exchange() / "speedup/probe"; }

  Workspace& workspace_;
  std::string command_;
  std::optional<Seconds> timeout_;
  std::optional<Probes> probes_;
  ProbeServer server_;
  Strings preloaded_;
  std::optional<Seconds> original_time_;
  bool forks_ = true;
};

}  // namespace regreen::speedup

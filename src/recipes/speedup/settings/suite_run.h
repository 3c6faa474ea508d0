#pragma once

#include "testing/run_tests.h"

namespace regreen::speedup {

using SecondsByName = std::map<std::string, double>;

// What probe/suite.rb reports.
struct SuiteCosts {
  SecondsByName seconds_by_file;
  SecondsByName seconds_by_cause;  // "hashing", "inline_jobs" and "cleaning"
  SecondsByName sleeps;            // by FILE:LINE
  SecondsByName cascades;          // in making associations, by the factory that was called
  Strings loggers;                 // code for each logger that records more than errors
  bool uses_devise = false;
  bool measures_coverage = false;
  bool reads_log = false;
  bool commits_outside_examples = false;

  // By example: for each expectation, 0 if its value was nil or empty and otherwise 1.
  std::map<std::string, std::string> seen;

  // In all examples.
  double seconds() const;
};

struct SuiteRun {
  TestReport report;
  SuiteCosts costs;
};

// Runs the user's command from a cold start, with its examples in the defined order.
class SuiteRunner {
 public:
  SuiteRunner(Workspace& workspace, std::string command, std::optional<Seconds> timeout)
      : workspace_(workspace), command_(std::move(command)), timeout_(timeout) {}

  // With no `specs`, the command runs all that it runs by itself.
  Result<SuiteRun> run(const FileOverlay& overlay, const Strings& specs, const TestOptions& options = {}) const;

  const Project& project() const { return workspace_.project(); }

 private:
  Workspace& workspace_;
  std::string command_;
  std::optional<Seconds> timeout_;
};

}  // namespace regreen::speedup

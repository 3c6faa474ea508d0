#pragma once

#include <optional>
#include <string>

#include "testing/test_options.h"
#include "workspace/workspace.h"

namespace regreen {

class Probes;
class TapReader;

struct TestRun {
  std::string command;  // for the shell, as the user gave it
  TimeLimits limits;
  TestOptions options;
  Strings to_leave_out;  // see left_out.h
};

// Limits for a run of many files. The user's timeout limits the time without progress, not the whole run.
inline TimeLimits limits_for_many(std::optional<Seconds> timeout) {
  return {.total = Seconds(3600), .silence = timeout.value_or(Seconds(300))};
}

// Failing tests and timeouts are in the report. An error means that regreen itself could not go on.
Result<TestReport> run_tests(Workspace& workspace, const TestRun& run);

// What the probes have reported of a run that ended with `exit`. `tap` has read the run's output, if it is given.
TestReport collect_report(const Workspace& workspace, const Probes& probes, const TestRun& run, Exit exit,
                          TapReader* tap = nullptr);

// The command that runs the tests of the project in `folder`, going by its files. Fails if a file cannot be read.
Result<std::optional<std::string>> usual_test_command(const fs::path& folder);

}  // namespace regreen

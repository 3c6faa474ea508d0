#pragma once

#include "testing/test_session.h"

namespace regreen {

// What the tests do before any change.
struct Baseline {
  TestReport report;
  Strings flaky;    // ids of tests that passed in one run and failed in another
  Strings written;  // files that a run writes by itself
};

// Fails where no change to `targets` could be shown to help: the environment is broken, or only flaky tests fail.
Result<Baseline> take_baseline(TestSession& session, const FileOverlay& overlay, const Strings& targets);

// A single run, without diagnosing a failure.
Result<Baseline> take_unchecked_baseline(TestSession& session, const FileOverlay& overlay);

// Why the run failed, if the machine is to blame and not the code.
Result<std::optional<std::string>> broken_environment(const TestReport& report, const Project& project,
                                                      const FileOverlay& overlay, const Strings& targets);

}  // namespace regreen

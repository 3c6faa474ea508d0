#pragma once

#include "judge/bench.h"

namespace regreen {

// What the tests do before any change.
struct Baseline {
  Ledger ledger;
  Strings flaky;    // ids of tests that passed in one run and failed in another
  Strings written;  // files that a run writes by itself
};

// Fails where no change to `targets` could be shown to help: the environment is broken, or only flaky tests fail.
Result<Baseline> take_baseline(Bench& bench, const View& view, const Strings& targets);

// Why the run failed, if the machine is to blame and not the code.
Result<std::optional<std::string>> broken_environment(const Ledger& ledger, const Project& project, const View& view,
                                                      const Strings& targets);

}  // namespace regreen

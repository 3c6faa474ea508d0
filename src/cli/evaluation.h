#pragma once

#include "cli/invocation.h"

namespace regreen {

inline const Strings kSolvingCommands = {"fix", "make_tests_pass", "migrate", "speedup", "codemod"};

// The evaluation chooses these, and a case may not.
inline const Strings kFlagsOfEvaluation = {"model",    "agent",        "base-url",     "price",   "max-requests",
                                           "max-cost", "jobs",         "shard",        "profile", "test-jobs",
                                           "dry-run",  "max-failures", "trust-project"};

// The texts of its --prompt and --example files.
Result<Strings> prompts_of(const Invocation& evaluation);

// Runs the trials that `earlier_run` has left, or all of them in a new run.
Result<int> evaluate(const Invocation& invocation, const std::string& earlier_run, const Usage& spent);

// Turns a task of a real run into a case.
Result<int> add_case(const Invocation& invocation);

}  // namespace regreen

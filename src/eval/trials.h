#pragma once

// An evaluation is a run whose tasks are trials, so `show`, `resume` and the progress line need know nothing of it.

#include "engine/run.h"
#include "eval/plan.h"

namespace regreen::eval {

// Carries out a trial's command in `copy`. It holds `core` while tests run.
using Perform =
    std::function<Result<>(const Trial& trial, const Project& copy, std::mutex& core, const Run::Listener&)>;

// Why a trial is to be left pending, if it is.
using ReasonToSkip = std::function<std::optional<Finding>(const Trial&)>;

struct Capacity {
  int jobs = 1;
  int test_jobs = 1;
};

// `record` is told of one event at a time, with the trial's name as its target.
Result<> carry_out(const std::vector<Trial>& trials, const Perform& perform, const ReasonToSkip& reason_to_skip,
                   Capacity capacity, const std::function<Result<>(const Entry&)>& record);

}  // namespace regreen::eval

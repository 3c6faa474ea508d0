#pragma once

#include "app/invocation.h"
#include "engine/run.h"
#include "recipes/options.h"
#include "report/summary.h"

namespace regreen::app {

// What a run takes over from an earlier run, or from shards.
struct PriorWork {
  std::string run;          // the run to continue; empty for a new run
  Checkpoints checkpoints;  // for each of its targets
  Usage spent;
};

// What a front end may add to a request. None of it is stored.
struct RunContext {
  std::optional<PriorWork> prior_work;
  std::string extra_instructions;
  bool lands_first_at_once = false;
  std::function<bool(const Task&)> skips_task;
  Reviewer reviewer;

  // Gets one event at a time, possibly under the engine's locks, so it must not block.
  Run::Listener listener = [](const Entry& /*entry*/) {};
  // For notices that are not events of the run, such as the retry of a request.
  Notify on_notice;
  // Called once, before the first task starts.
  std::function<void(std::size_t total, std::size_t to_do, const Usage& spent)> on_planned;
};

// Runs a request that solves, migrates or verifies.
Result<Summary> run_request(const Invocation& invocation, const RunContext& context);

// Runs a request on the caller's budget, and stores nothing. `core` is held while tests run.
Result<> run_unrecorded(const Invocation& invocation, Budget& budget, std::mutex& core, const Run::Listener& listener);

// Takes baselines, and fails unless some task has work to do. It asks no model.
Result<> check_has_work(const Invocation& invocation);

int test_jobs_of(const Options& options, bool has_agent);

// If `done` is an interrupt, adds a hint about `regreen resume` to its message.
Result<> with_resume_hint(Result<> done);

}  // namespace regreen::app

#pragma once

#include "base/json.h"
#include "cli/invocation.h"
#include "engine/run.h"
#include "report/summary.h"

namespace regreen {

// What a run takes over from an earlier one, or from shards.
struct Inheritance {
  std::string run;          // the one to go on with; empty for a new one
  Checkpoints checkpoints;  // for each of its targets
  Usage spent;
};

struct Session {
  std::optional<Inheritance> inheritance;
  std::string extra_instructions;
  bool lands_first_at_once = false;
  Run::Listener listener;
  std::function<bool(const Task&)> leaves_out;
};

int test_jobs_of(const Invocation& invocation, bool has_agent);
Caps caps_of(const Invocation& invocation);
RunOptions run_options(const Invocation& invocation, const Session& session, Budget& budget);

// Tells someone who has interrupted a run how to go on.
Result<> with_how_to_resume(Result<> done);

// Carries out a command that has a recipe, and shows its progress on stderr.
Result<Summary> carry_out(const Invocation& invocation, const Session& session = {});

// Prints a run's results as the invocation asks, and gives the exit status.
int conclude(const Invocation& invocation, const Summary& summary, Json more_fields = Json::object());

// Held for as long as a run is being carried out. Empty if another process holds it.
Result<Descriptor> claim_run(const Project& project, const std::string& run);

}  // namespace regreen

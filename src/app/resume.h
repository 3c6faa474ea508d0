#pragma once

#include "app/run.h"

namespace regreen::app {

struct ResumeRequest {
  std::string run;     // empty for the latest
  bool retry = false;  // also start again on the tasks that failed or wait for a review
  Options overrides;
};

struct ResumedRun {
  Invocation invocation;
  PriorWork prior_work;
  Strings prompts;   // the texts that an evaluation began with
  Descriptor claim;  // keeps other processes from resuming the run
};

// Loads a stored run, and checks that it may go on. This process moves to the folder where the run began.
Result<ResumedRun> load_for_resume(const Project& project, const ResumeRequest& request);

}  // namespace regreen::app

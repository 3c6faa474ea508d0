#pragma once

#include "app/resume.h"
#include "report/console.h"

namespace regreen::eval {

// Each prints the results, and gives the exit status.
Result<int> evaluate(const app::Invocation& evaluation, OutputFormat format);
Result<int> resume_evaluation(const app::ResumedRun& resumed, OutputFormat format);

}  // namespace regreen::eval

#pragma once

#include "judge/task_context.h"
#include "propose/draft.h"
#include "recipes/fix/ranking.h"

namespace regreen {

// What is known of where the fault in a draft is.
struct Localization {
  Failures failures;
  std::vector<Source> tests;  // the files of the failing tests and of their data, as the model may see them
  std::vector<RankedSection> ranked;
};

// Runs tests, to measure their coverage. `findings` are the judge's, on the draft.
Result<Localization> localize_fault(TaskContext& task, const Draft& draft, const Findings& findings);

}  // namespace regreen

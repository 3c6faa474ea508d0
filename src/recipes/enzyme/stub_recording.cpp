#include "recipes/enzyme/stub_recording.h"

#include <algorithm>

namespace regreen::enzyme {

Result<> add_recording_with_stubs(MutationRunner& runner, const FileVersion& version, RunResult& recording) {
  const auto has_stubs = [](const StubPlan& plan) { return !plan.stubs.empty() || !plan.opened.empty(); };
  if (std::ranges::none_of(recording.stub_plans, has_stubs)) return {};
  RunRequest round = whole_file(version.file, "enzyme");
  round.stubs = recording.stub_plans;
  RunResult run = TRY(runner.run(version, {round}));
  if (run.uses.empty()) recording.stub_plans.clear();
  recording.uses_with_stubs = std::move(run.uses);
  recording.dom_snapshots_with_stubs = std::move(run.dom_snapshots);
  return {};
}

}  // namespace regreen::enzyme

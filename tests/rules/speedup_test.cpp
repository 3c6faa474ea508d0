// Makes the speed-up rules' first plan for each case under tests/rules/speedup, with its stored recording in place of
// RSpec.

#include "recipes/speedup/rules/planner.h"
#include "recipes/speedup/rules/rewrite.h"
#include "recipes/speedup/traps.h"
#include "rules/rule_case.h"

namespace regreen::speedup {
namespace {

// Why each let or hook of the spec must keep running once per example.
Strings reasons_not_to_share(const SpecRun& original, const StateTraps& state) {
  Strings reasons;
  for (const auto& example : original.trace.examples) {
    const Execution execution(original, example);
    const Traps traps(execution, state);
    for (const auto& step : example.steps) {
      const Part* part = original.part_of(step);
      if (step.kind == "body" || !original.spec_files->target().owns(part)) continue;
      if (const auto reason = traps.why_not_shared(step))
        reasons.push_back(fmt::format("'{}': {} {}.", example.title, part->label(), *reason));
    }
  }
  return reasons;
}

using SpeedupRules = ::testing::TestWithParam<std::string>;

TEST_P(SpeedupRules, Rewrite) {
  const RuleCase rule_case("speedup", GetParam());
  const Sandbox sandbox(rule_case.before("spec/"));
  sandbox.write("spec/spec_helper.rb", must(read_file(source_folder() / "tests/rules/lending/spec/spec_helper.rb")));
  const std::string path = rule_case.target("spec/");
  const SpecRun original{
      std::make_shared<const SpecFiles>(Project{sandbox.root(), sandbox.root()}, path, sandbox.read(path)),
      must(read_trace(to_text(rule_case.recording())))};

  const SetupIndex setup_index(original);
  const Planner planner(original, setup_index);
  const Plan plan = planner.plan({});
  FileTexts changed;
  if (!plan.empty()) changed[path] = rewrite(original, planner.setup_index(), plan);
  Strings reasons = reasons_not_to_share(original, setup_index.state());
  if (plan.empty()) reasons.emplace_back("The plan is empty.");
  must(original.spec_files->check_reads());
  rule_case.expect_result("spec/", changed, reasons);
}

INSTANTIATE_TEST_SUITE_P(, SpeedupRules, ::testing::ValuesIn(RuleCase::names("speedup")),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace regreen::speedup

// Checks the cases under tests/rules/speedup against the real RSpec.

#include "base/regex.h"
#include "recipes/speedup/spec_comparer.h"
#include "rules/rule_case.h"
#include "speedup/lending.h"

namespace regreen::speedup {
namespace {

std::string folder_of(const std::string& name) { return "spec/" + name + "/"; }

void normalise(Step& step) {
  step.seconds = 0;
  step.summary.clear();
  if (step.file.empty()) step.line = 0;  // a line in a gem
  for (auto& record : step.records) record.cells.clear();
}

// Drops times and the contents of rows, which the planner does not read. Paths become those that the files would have
// if the case were alone in spec/.
Json normalised(Trace trace, const std::string& folder) {
  trace.seconds = trace.cpu_seconds = trace.load_seconds = 0;
  trace.factories.clear();
  for (auto& step : trace.shared) normalise(step);
  for (auto& example : trace.examples) {
    example.rows.clear();
    for (auto& step : example.steps) normalise(step);
  }
  std::string text = replace_all(to_text(trace_to_json(trace)), folder, "spec/");
  Regex(R"((@\d+)~-?\d+)").replace_all(text, R"(\1~0)");                    // the distance of a time from now
  Regex(R"re(:(0(\.0)?|"none")([,}]))re").replace_all(text, R"(:null\3)");  // defaults, removed with the empty fields
  Json recording = Json::parse(text);
  remove_empty_fields(recording);
  return recording;
}

TEST(RuleCases, MatchTheRealProbeAndPassAfterRewriting) {
  const Lending lending("");
  for (const auto& name : RuleCase::names("speedup")) {
    for (const auto& [path, text] : RuleCase("speedup", name).before(folder_of(name))) lending.write(path, text);
  }
  const Project project{lending.root(), lending.root()};
  const auto workspace = must(Workspace::open(project, {.runs_model_code = false}));
  WarmRspec rspec(*workspace, "env -u PGPORT OUTSIDE=. rspec", std::nullopt);

  for (const auto& name : RuleCase::names("speedup")) {
    SCOPED_TRACE(name);
    const RuleCase rule_case("speedup", name);
    const std::string path = rule_case.target(folder_of(name));
    const auto files = std::make_shared<const SpecFiles>(project, path, lending.read(path));
    const SpecRun original = must(SpecComparer::observe_original(rspec, files, {.watch = "state"}));
    rule_case.expect_recording(normalised(original.trace, folder_of(name)));

    const std::string after = rule_case.after(folder_of(name)).at(path);
    if (is_updating_recordings() || after == lending.read(path)) continue;
    // Besides passing in both orders, each example must observe what it did before.
    const auto comparer = must(SpecComparer::open(rspec, project, original));
    for (const auto& violation : must(comparer->examine(after))->violations) ADD_FAILURE() << violation.finding.message;
  }
}

}  // namespace
}  // namespace regreen::speedup

// Checks the cases under tests/rules/enzyme against the real Jest.

#include "base/assets.h"
#include "enzyme/shop.h"
#include "propose/saved_text.h"
#include "recipes/enzyme/mutation_runner.h"
#include "recipes/enzyme/probe_json.h"
#include "recipes/enzyme/stub_recording.h"
#include "rules/rule_case.h"

namespace regreen::enzyme {
namespace {

std::string folder_of(const std::string& name) { return "src/" + name + "/"; }

// Keeps what the rules read, with the paths that the files would have if the case were alone in src/.
Json normalised(const RunResult& run, const std::string& folder) {
  RunResult kept{.has_jest_dom = run.has_jest_dom,
                 .uses = run.uses,
                 .dom_snapshots = run.dom_snapshots,
                 .snapshot_candidates = run.snapshot_candidates,
                 .updating_statements = run.updating_statements,
                 .stub_plans = run.stub_plans,
                 .uses_with_stubs = run.uses_with_stubs,
                 .dom_snapshots_with_stubs = run.dom_snapshots_with_stubs};
  for (const auto& path : run.loaded) {
    if (path.starts_with(folder)) kept.loaded.push_back("src/" + path.substr(folder.size()));
  }
  std::ranges::sort(kept.loaded);
  Json recording = kept;
  remove_empty_fields(recording);
  return recording;
}

void check_recordings(const Shop& shop) {
  const Project project{shop.root(), shop.root()};
  const auto workspace = must(Workspace::open(project, {.runs_model_code = false}));
  MutationRunner runner(*workspace, "node_modules/.bin/jest", std::nullopt);
  const Reader read = [&](const std::string& path) { return shop.has(path) ? Content(shop.read(path)) : Content(); };
  for (const auto& name : RuleCase::names("enzyme")) {
    SCOPED_TRACE(name);
    const RuleCase rule_case("enzyme", name);
    const std::string path = rule_case.target(folder_of(name));
    const TestFile before(path, decoded(shop.read(path)), read);
    RunResult run = must(runner.run({before}, {whole_file(before), whole_file(before, "enzyme")}));
    must(add_recording_with_stubs(runner, {before}, run));
    EXPECT_EQ(run.error, "");
    for (const auto& test : run.tests) EXPECT_FALSE(test.round == 0 && test.outcome == Outcome::failed) << test.message;
    rule_case.expect_recording(normalised(run, folder_of(name)));
  }
}

TEST(RuleCases, MatchTheRealProbeAndPassAfterRewriting) {
  FileTexts before, after;
  for (const auto& name : RuleCase::names("enzyme")) {
    before.merge(RuleCase("enzyme", name).before(folder_of(name)));
    after.merge(RuleCase("enzyme", name).after(folder_of(name)));
  }
  const Shop shop(before);
  check_recordings(shop);
  if (is_updating_recordings()) return;  // after/ is out of date until the rules have run on the new recordings

  for (const auto& [path, text] : after) shop.write(path, text);
  for (const auto& name : RuleCase::names("enzyme"))
    shop.write(folder_of(name) + "componentHelpers.ts", std::string(asset("enzyme/templates/componentHelpers.ts")));
  // The example has no user-event.
  const std::string more_packages = "--modulePaths=" + (source_folder() / "node_modules").string();
  const Exit jest = must(run({{"node_modules/.bin/jest", "--ci", "--runInBand", more_packages}, {}, shop.root()}));
  EXPECT_TRUE(jest.ok()) << jest.output;
}

}  // namespace
}  // namespace regreen::enzyme

// The edits outside the test files, without running anything.

#include "recipes/vitest/babel.h"
#include "recipes/vitest/commands.h"
#include "recipes/vitest/own_config.h"
#include "recipes/vitest/project_edits.h"
#include "recipes/vitest/scripts.h"
#include "support/sandbox.h"

namespace regreen::vitest {
namespace {

std::string manifest_with(const Json& scripts) { return Json{{"scripts", scripts}}.dump(); }

Result<ProjectEdits> edits_to(const FileTexts& files, const Survey& survey = {.config = Json::object()}) {
  const Sandbox sandbox(files);
  return edits_for_both_runners(survey, must(Project::find(sandbox.root())), {});
}

std::string edited_file(const ProjectEdits& edits, const std::string& path) {
  return edits.change.at(path).after.value_or("");
}

TEST(VitestScripts, KeepVariablesFlagsAndOtherCommands) {
  const std::string both = script_for_both("tsc && TZ=UTC jest --ci && eslint .");
  EXPECT_EQ(both, "tsc && TZ=UTC vitest run && TZ=UTC jest --ci --passWithNoTests && eslint .");
  EXPECT_EQ(script_for_both(both), both);
  EXPECT_EQ(script_without_jest(both), "tsc && TZ=UTC vitest run && eslint .");
  EXPECT_EQ(script_for_both("eslint jest.config.js && jest"),
            "eslint jest.config.js && vitest run && jest --passWithNoTests");
  EXPECT_EQ(script_without_jest("jest && vitest run"), "vitest run");
  EXPECT_EQ(scripts_without_jest(manifest_with({{"test", "jest"}, {"update", "npm test -- --updateSnapshot"}})),
            manifest_with({{"test", "vitest run"}, {"update", "npm test -- --update"}}));
  EXPECT_EQ(script_without_jest("jest --watch --filter=./vitest.split.cjs"), "vitest");
  EXPECT_EQ(script_without_jest("eslint jest.config.js"), "eslint jest.config.js");
}

TEST(VitestScripts, EachScriptOfTheSuiteRunsEachFileOnce) {
  const std::string manifest = manifest_with(
      {{"test", "jest && vitest run"}, {"ci", "jest --ci"}, {"watch", "jest --watch"}, {"e2e", "jest -c e2e.json"}});
  const std::string edited = must(scripts_for_both_runners(manifest, " --filter=f"));
  EXPECT_EQ(edited, manifest_with({{"test", "jest --passWithNoTests --filter=f && vitest run"},
                                   {"ci", "vitest run && jest --ci --passWithNoTests --filter=f"},
                                   {"watch", "jest --watch --filter=f"},
                                   {"e2e", "jest -c e2e.json"}}));
  EXPECT_EQ(must(scripts_for_both_runners(edited, " --filter=f")), edited);
  EXPECT_TRUE(runs_other_suite("jest -c e2e.json", manifest));
  EXPECT_FALSE(runs_other_suite("jest --config ./jest.config.js", manifest));
}

TEST(VitestScripts, RefuseATestScriptThatHidesJest) {
  EXPECT_THAT(error_of(scripts_for_both_runners(manifest_with({{"test", "node test.js"}}), "")).message,
              HasSubstr("End it with `&& vitest run`"));
  EXPECT_FALSE(scripts_for_both_runners(manifest_with({{"test", "nx test"}, {"unit", "jest"}}), ""));
  EXPECT_TRUE(scripts_for_both_runners(manifest_with({{"test", "npm run unit"}, {"unit", "jest"}}), ""));
  const std::string mended = manifest_with({{"test", "node test.js && vitest run"}});
  EXPECT_EQ(must(scripts_for_both_runners(mended, "")), mended);
}

TEST(VitestSettings, KeepTheLayoutOfPackageJson) {
  const auto manifest = [](std::string_view script, std::string_view rest) {
    return fmt::format(
        "\xEF\xBB\xBF{{\r\n\t\"hooks\": {{ \"test\": \"jest\" }},\r\n\t\"scripts\": {{ \"test\": \"{}\" }}{}\r\n}}\r\n",
        script, rest);
  };
  EXPECT_EQ(edited_file(must(edits_to({{"package.json", manifest("jest", "")}})), "package.json"),
            manifest("vitest run && jest --passWithNoTests",
                     ",\r\n\t\"jest\": { \"filter\": \"<rootDir>/vitest.split.cjs\" }"));
}

TEST(VitestSettings, RefuseAnotherFilter) {
  EXPECT_THAT(error_of(edits_to({}, {.config = {{"filter", "./mine.js"}}})).message, HasSubstr("Jest has a `filter`"));
}

TEST(VitestSettings, TakeJsxInJsFilesWithEachVite) {
  const auto config_for = [](const std::string& version) {
    return edited_file(must(edits_to({{"node_modules/vitest/package.json", "{}"},
                                      {"node_modules/vite/package.json", Json{{"version", version}}.dump()}},
                                     {.config = Json::object(), .has_jsx_in_js = true})),
                       "vitest.config.mjs");
  };
  EXPECT_THAT(config_for("6.4.1"), HasSubstr("esbuild: { loader: \"jsx\""));
  EXPECT_THAT(config_for("8.0.0"), HasSubstr("oxc: { lang: \"jsx\""));
}

TEST(VitestSettings, KeepBabelOnlyForWhatViteDoesNotDo) {
  EXPECT_FALSE(
      does_more_than_vite("a.js", "module.exports = { presets: [['@babel/preset-env', {}], '@babel/typescript'] };"));
  for (const char* settings :
       {"{ presets: ['@babel/preset-react'] }", "{ plugins: ['macros'] }", "{ plugins }", "require('shared')"})
    EXPECT_TRUE(does_more_than_vite("a.js", fmt::format("module.exports = {};", settings))) << settings;
}

TEST(VitestSettings, AnExistingConfigGetsTheSplitAndLosesItAgain) {
  const auto config = [](std::string_view members) {
    return fmt::format("import a from 'a';\r\nexport default a({{\r\n\ttest: {{\r\n\t\t{},\r\n\t}},\r\n}});\r\n",
                       members);
  };
  const std::map<std::string, std::string> in_the_end = {
      {"setupFiles: 'b.js'", "setupFiles: ['./vitest.matchers.mjs', 'b.js']"},
      {"setupFiles, exclude: ['c']", "setupFiles: ['./vitest.matchers.mjs', setupFiles].flat(), exclude: ['c']"},
      {"globals: true", "globals: true,\r\n\t\tsetupFiles: ['./vitest.matchers.mjs']"}};
  for (const auto& [before, after] : in_the_end) {
    const std::string beside = must(config_beside_jest("vite.config.ts", config(before)));
    EXPECT_THAT(beside, HasSubstr(".withFilesOnJest("));
    EXPECT_EQ(must(config_beside_jest("vite.config.ts", beside)), beside);
    EXPECT_EQ(config_without_split("vite.config.ts", beside, {}), config(after));
  }
}

TEST(VitestSettings, RefuseAConfigThatMightNotReachEachFile) {
  const std::map<std::string, std::string> reasons = {{"export default { test: { projects: [] } }", "sets `projects`"},
                                                      {"export default { root: 'a', test: {} }", "sets `root`"},
                                                      {"export default { test: { ...shared } }", "written out"},
                                                      {"module.exports = { test: {} }", "not an ES module"}};
  for (const auto& [text, reason] : reasons)
    EXPECT_THAT(error_of(edits_to({{"vitest.config.js", text}})).message, HasSubstr(reason));
}

TEST(VitestSettings, SeeAnImportOfVitestInAnyLayout) {
  for (const char* text :
       {"\xEF\xBB\xBFimport \"vitest\";", "import {\r\n  it,\r\n  vi } from 'vitest'", "import{it}from'vitest'"})
    EXPECT_TRUE(imports_vitest(text)) << text;
  EXPECT_FALSE(imports_vitest("import a from 'a'\n// from 'vitest'"));
}

}  // namespace
}  // namespace regreen::vitest

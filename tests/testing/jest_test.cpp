#include "testing/runner_project.h"
#include "testing/test_session.h"

namespace regreen {
namespace {

const FileTexts kJestProject = {
    {"package.json", R"({"scripts": {"test": "NODE_OPTIONS=--no-warnings jest --watchAll --bail"}})"},
    {"sum.js", "exports.sum = (a, b) => a - b;\n"},
    {"app/(shop)/[id]/sum.test.js", R"js(const { sum } = require("../../../sum");
describe("sum", () => {
  test("adds", () => expect(sum(1, 0)).toBe(1));
  test("adds", () => expect(sum(40, 2)).toBe(42));
  test("is odd (really?)", () => {});
  test.todo("waits");
});
)js"}};

const std::string kGroup = "app/(shop)/[id]/sum.test.js::sum > ";

TEST(Jest, RunsOnceBehindAWatchScriptAndCountsNamesakes) {
  const TestReport report = RunnerProject(kJestProject).run("npm test");
  EXPECT_THAT(entries(report), ElementsAre("passed " + kGroup + "adds", "failed " + kGroup + "adds",
                                           "passed " + kGroup + "is odd (really?)", "skipped " + kGroup + "waits"))
      << report.exit.output;
  EXPECT_THAT(report.exit.output, HasSubstr("Tests: "));
  EXPECT_THAT(report.tests.at(1).message, AllOf(HasSubstr("Expected: 42"), HasSubstr("Received: 38"),
                                                HasSubstr("sum.test.js:4"), Not(HasSubstr("jest-circus"))));
}

TEST(Jest, ReportsItsTestTimeout) {
  RunnerProject project(kJestProject);
  EXPECT_EQ(project.run("node_modules/.bin/jest").test_timeout, Seconds(5));
  project.change("jest.config.js", "module.exports = { testTimeout: 12500 };");
  EXPECT_EQ(project.run("node_modules/.bin/jest").test_timeout, Seconds(12.5));
  EXPECT_EQ(project.run("node_modules/.bin/jest --testTimeout=20000").test_timeout, Seconds(20));
}

TEST(Jest, KeepsConfiguredReportersAndRunsOneTestAlone) {
  RunnerProject bench(kJestProject);
  bench.change("mine.js", "module.exports = class { onRunComplete() { console.log('mine ran'); } };");
  bench.change("jest.config.js", "module.exports = { reporters: ['./mine.js'] };");
  bench.change("broken.test.js", "require('./missing');");
  const TestReport report = bench.run("node_modules/.bin/jest --maxWorkers=2");
  EXPECT_THAT(report.exit.output, HasSubstr("mine ran"));
  EXPECT_THAT(entries(report), AllOf(SizeIs(5), Contains("error broken.test.js")));
  EXPECT_THAT(errors_of(report), HasSubstr("Cannot find module './missing'"));

  const TestReport alone = bench.run_alone("node_modules/.bin/jest", test_named(report, "is odd (really?)"));
  EXPECT_THAT(entries(alone), ElementsAre("passed " + kGroup + "is odd (really?)"));
  EXPECT_TRUE(alone.green()) << alone.exit.output;
}

TEST(Jest, WritesNoSnapshotUnaskedAndLeavesNoControlBytes) {
  RunnerProject bench({{"package.json", "{}"}, {"a.test.js", R"js(
test("snapshot", () => expect(1).toMatchSnapshot());
test("colour", () => { throw new Error("lone \x1b and half \x1b[3\ud83d"); });
)js"}});
  const TestReport report = bench.run("node_modules/.bin/jest");
  EXPECT_THAT(entries(report), ElementsAre("failed a.test.js::snapshot", "failed a.test.js::colour"));
  EXPECT_EQ(bench.read("__snapshots__/a.test.js.snap"), std::nullopt);
  EXPECT_THAT(test_named(report, "colour").message + report.exit.output,
              AllOf(HasSubstr("lone  and half"), Not(HasSubstr("\x1b"))));

  const TestReport asked = bench.run("node_modules/.bin/jest -u -t snapshot");
  EXPECT_TRUE(asked.green());
  EXPECT_TRUE(asked.filtered);
}

TEST(Jest, ALoopThatNeverYieldsNamesItsTest) {
  RunnerProject bench(kJestProject);
  bench.change("sum.js", "exports.sum = (a) => { while (a > 1); return 1; };");
  EXPECT_THAT(entries(bench.run_until_silent("node_modules/.bin/jest", Seconds(8))),
              ElementsAre("passed " + kGroup + "adds", "failed " + kGroup + "adds", "error"));
}

TEST(Jest, LeavingEarlyIsNeverGreen) {
  RunnerProject bench(kJestProject);
  bench.change("sum.js", "process.exit(0);");
  EXPECT_THAT(entries(bench.run("node_modules/.bin/jest")), ElementsAre("error"));
}

TEST(Jest, MeasuresCoverageAmidMocksRetriesAndConcurrentTests) {
  RunnerProject project({{"package.json", "{}"},
                         {"lib.js", "exports.a = () => {\n  return 1;\n};\nexports.b = () => {\n  return 2;\n};\n"},
                         {"a.test.js", R"js(const fs = require("fs");
jest.useFakeTimers().retryTimes(1);
let tries = 0;
test("mocks", () => {
  const spies = ["openSync", "readFileSync", "writeSync"].map((name) => jest.spyOn(fs, name));
  debugger;
  global.spies = spies;
});
test("leave no trace", () => {
  for (const spy of global.spies) expect(spy).not.toHaveBeenCalled();
  jest.restoreAllMocks();
});
test("retries", () => { jest.resetModules(); expect(require("./lib").a()).toBe(tries++); });
test.concurrent("concurrent", async () => require("./lib").b());
)js"}});
  const TestReport report =
      project.run("node_modules/.bin/jest", {.stops_at_first_failure = true, .measures_coverage = true});
  ASSERT_EQ(report.tally().passed, 4) << report.exit.output;
  const auto& by_test = report.coverage.value().by_test;
  EXPECT_THAT(by_test.at("a.test.js::retries").at("lib.js"), AllOf(Contains(2), Not(Contains(5))));
  EXPECT_THAT(by_test.at("a.test.js::concurrent").at("lib.js"), Contains(5));
}

const FileTexts kTwoJestProjects = {
    {"package.json",
     R"({"jest": {"projects": [{"displayName": "web", "globals": {"WEB": true}}, {"globals": {"WEB": false}}]}})"},
    {"lib.js", "exports.side = () => {\n  if (WEB) {\n    return 1;\n  }\n  return 2;\n};\n"},
    {"a.test.js", R"(test("side", () => expect(require("./lib").side()).toBe(1));)"}};

TEST(Jest, TellsApartTheProjectsThatRunOneFile) {
  RunnerProject project(kTwoJestProjects);
  const std::string command = "node_modules/.bin/jest --maxWorkers=2 --no-cache";
  const TestReport report = project.run(command, {.measures_coverage = true});
  ASSERT_THAT(entries(report),
              UnorderedElementsAre("passed a.test.js::side [web]", "failed a.test.js::side [project 2]"));
  const auto& by_test = report.coverage.value().by_test;
  EXPECT_THAT(by_test.at("a.test.js::side [web]").at("lib.js"), AllOf(Contains(3), Not(Contains(5))));
  EXPECT_THAT(by_test.at("a.test.js::side [project 2]").at("lib.js"), AllOf(Contains(5), Not(Contains(3))));

  const TestReport alone =
      project.run_alone(command, *std::ranges::find(report.tests, Outcome::passed, &TestResult::outcome));
  EXPECT_THAT(entries(alone), ElementsAre("passed a.test.js::side [web]"));
  EXPECT_TRUE(alone.green()) << alone.exit.output;
}

TEST(Jest, ACrashNamesTheProjectOfItsTest) {
  RunnerProject project(kTwoJestProjects);
  for (const auto& [condition, label] : {std::pair("WEB", "[web]"), std::pair("!WEB", "[project 2]")}) {
    project.change("lib.js", fmt::format("exports.side = () => {} ? process.exit(0) : 1;", condition));
    EXPECT_THAT(entries(project.run("node_modules/.bin/jest -i")),
                Contains(std::string("failed a.test.js::side ") + label));
  }
}

TEST(Jest, AWarmRunSelectsByProject) {
  RunnerProject project(kTwoJestProjects);
  TestSession session(project.workspace(), "node_modules/.bin/jest", Seconds(200));
  const TestReport all = must(session.run({}));
  ASSERT_THAT(all.tests, SizeIs(2));
  for (const TestResult& test : all.tests) {
    const TestReport warm =
        must(session.rerun_warm({{"lib.js", "exports.side = () => WEB ? 2 : 1;"}}, {.only = {test}}));
    const bool is_web = test.id.ends_with("[web]");
    EXPECT_THAT(entries(warm), ElementsAre((is_web ? "failed " : "passed ") + test.id));
    EXPECT_EQ(warm.green(), !is_web);
    EXPECT_THAT(warm.exit.output, Not(HasSubstr("Test Suites:"))) << "the run was cold";
  }
}

TEST(Jest, ProjectsInSeparateFoldersNeedNoLabel) {
  RunnerProject project({{"package.json", R"({"jest": {"projects": [{"rootDir": "a"}, {"rootDir": "ab"}]}})"},
                         {"a/x.test.js", R"(test("x", () => {});)"},
                         {"ab/x.test.js", R"(test("x", () => {});)"}});
  EXPECT_THAT(entries(project.run("node_modules/.bin/jest -i")),
              UnorderedElementsAre("passed a/x.test.js::x", "passed ab/x.test.js::x"));
}

TEST(Jest, RefusesABadFlagOrPath) {
  RunnerProject bench(kJestProject);
  EXPECT_THAT(bench.run("node_modules/.bin/jest --nonsense").cannot_run, HasSubstr("flags"));
  EXPECT_THAT(bench.run("node_modules/.bin/jest absent.test.js").cannot_run, HasSubstr("path"));
}

}  // namespace
}  // namespace regreen

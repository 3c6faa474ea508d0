#include "testing/runner_project.h"

namespace regreen {
namespace {

const std::string kMocha = "node_modules/.bin/mocha";

const FileTexts kMochaProject = {
    {"package.json", R"({"scripts": {"test": "mocha --watch --bail --reporter ./mine.js"}})"},
    {"mine.js", "module.exports = class { constructor(runner) { runner.on('end', () => console.log('mine ran')); } };"},
    {"sum.js", "exports.sum = (a, b) => a - b;\n"},
    {"test/other.mjs", R"(it("is a module", () => {});)"},
    {"test/sum.js", R"js(const assert = require("assert");
const { sum } = require("../sum");
describe("sum", function () {
  this.bail(true);
  it("adds", () => assert.strictEqual(sum(40, 2), 42, "wrong total"));
  it("adds nothing", () => assert.strictEqual(sum(1, 0), 1));
  it("waits");
  it("skips itself", function () { this.skip(); });
});
)js"}};

const Strings kMochaEntries = {"passed test/other.mjs::is a module", "failed test/sum.js::sum > adds",
                               "passed test/sum.js::sum > adds nothing", "skipped test/sum.js::sum > waits",
                               "skipped test/sum.js::sum > skips itself"};

TestReport run_mocha_on(const std::string& tests, const std::string& flags = "") {
  return RunnerProject({{"package.json", "{}"}, {"test/a.js", tests}}).run(kMocha + flags);
}

TEST(Mocha, RunsOnceAndToTheEndWithTheUsersReporter) {
  const TestReport report = RunnerProject(kMochaProject).run("npm test");
  EXPECT_EQ(entries(report), kMochaEntries) << report.exit.output;
  EXPECT_THAT(report.exit.output, HasSubstr("mine ran"));
  EXPECT_THAT(test_named(report, "adds").message, AllOf(HasSubstr("wrong total"), HasSubstr("expected: 42"),
                                                        HasSubstr("actual: 38"), HasSubstr("test/sum.js:5")));
  EXPECT_EQ(report.test_timeout, Seconds(2));
  EXPECT_FALSE(report.filtered);
}

TEST(Mocha, ReportsTheSameHoweverItIsStarted) {
  RunnerProject project(kMochaProject);
  project.change("run.js", R"js(const mocha = new (require("mocha"))();
mocha.addFile("test/other.mjs").addFile("test/sum.js").loadFilesAsync().then(() => mocha.run());)js");
  for (const std::string& command : Strings{"node_modules/.bin/_mocha", kMocha + " --no-warnings -R tap",
                                            kMocha + " --parallel --jobs 2 --bail", "node run.js"}) {
    EXPECT_THAT(entries(project.run(command)), ::testing::UnorderedElementsAreArray(kMochaEntries)) << command;
  }
}

TEST(Mocha, AFailedHookFailsTheTestsThatItServes) {
  const TestReport report = run_mocha_on(R"js(const fail = () => { throw new Error("no database"); };
describe("before", () => { before(fail); it("a", () => {}); describe("inner", () => it("b", () => {})); });
describe("beforeEach", () => { beforeEach(fail); it("c", () => {}); it("never runs", () => {}); });
describe("afterEach", () => { afterEach(fail); it("d", () => {}); });
describe("after", () => { after(fail); it("e", () => {}); });
)js");
  EXPECT_THAT(entries(report), ElementsAre("failed test/a.js::before > a", "failed test/a.js::before > inner > b",
                                           "failed test/a.js::beforeEach > c", "failed test/a.js::afterEach > d",
                                           "passed test/a.js::after > e", "error test/a.js"));
  EXPECT_THAT(test_named(report, "c").message, AllOf(HasSubstr("before each"), HasSubstr("no database")));
}

TEST(Mocha, CountsARetriedTestOnceAndALateFailure) {
  const TestReport report = run_mocha_on(R"js(let tries = 0;
it("third time", () => { if (++tries < 3) throw new Error(); });
it("never", () => { throw new Error(); });
it("calls back twice", (done) => { done(); done(); });
)js",
                                         " --retries 3");
  EXPECT_THAT(entries(report), ElementsAre("passed test/a.js::third time", "failed test/a.js::never",
                                           "failed test/a.js::calls back twice"));
}

TEST(Mocha, SaysWhenTestsAreLeftOut) {
  const TestReport only = run_mocha_on(R"(it.only("a", () => {}); it("b", () => {});)");
  EXPECT_THAT(entries(only), ElementsAre("passed test/a.js::a"));
  EXPECT_TRUE(only.filtered);
  EXPECT_TRUE(run_mocha_on(R"(it("a", () => {});)", " --grep a").filtered);
  EXPECT_FALSE(run_mocha_on(R"(it("a", () => {});)", " --dry-run").green());
}

TEST(Mocha, AFileThatDoesNotLoadIsAnError) {
  const TestReport report = run_mocha_on("require('./missing');");
  EXPECT_THAT(entries(report), ElementsAre("error test/a.js"));
  EXPECT_THAT(errors_of(report), HasSubstr("Cannot find module './missing'"));
  EXPECT_THAT(entries(run_mocha_on("it(", " --parallel --jobs 2")), Contains("error test/a.js"));
  EXPECT_THAT(run_mocha_on("", " absent.js").cannot_run, HasSubstr("path"));
}

TEST(Mocha, LeavingEarlyIsNeverGreen) {
  for (const char* flags : {"", " --parallel --jobs 2"}) {
    EXPECT_THAT(entries(run_mocha_on(R"(it("a", () => {}); it("b", () => process.exit(0)); it("c");)", flags)),
                ElementsAre("passed test/a.js::a", "failed test/a.js::b", "error"));
  }
}

TEST(Mocha, AMochaThatATestRunsDoesNotCount) {
  const TestReport report = run_mocha_on(R"js(const Mocha = require("mocha");
it("outer", (done) => {
  const inner = new Mocha();
  inner.suite.addTest(new Mocha.Test("inner", () => { throw new Error(); }));
  inner.run(() => done());
});
)js");
  EXPECT_THAT(entries(report), ElementsAre("passed test/a.js::outer"));
}

TEST(Mocha, ASelectedTestKeepsTheRootHooksOfOtherFiles) {
  RunnerProject project({{"package.json", "{}"},
                         {"test/a.js", R"(it("needs it", () => ready); it("left out", () => process.exit(1));)"},
                         {"test/setup.js", "before(() => { global.ready = true; });"}});
  const TestReport alone = project.run_alone(kMocha, test_named(project.run(kMocha), "needs it"));
  EXPECT_THAT(entries(alone), ElementsAre("passed test/a.js::needs it"));
  EXPECT_TRUE(alone.green());
}

}  // namespace
}  // namespace regreen

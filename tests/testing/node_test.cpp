#include "testing/runner_project.h"

namespace regreen {
namespace {

const FileTexts kNodeProject = {{"sum.js", "exports.sum = (a, b) => a - b;\n"}, {"sum.test.js", R"js(
const { test, describe, it } = require("node:test");
const assert = require("node:assert");
const { sum } = require("./sum");
test("zero", () => assert.strictEqual(sum(1, 0), 1));
describe("sum", () => {
  it("adds", () => assert.strictEqual(sum(40, 2), 42));
  it("adds (again)", () => {});
  it.skip("waits", () => {});
  it("is to do", { todo: true }, () => assert.fail());
});
test("outer", async (t) => { await t.test("inner", () => {}); });
)js"}};

const auto kNodeEntries =
    ElementsAre("passed sum.test.js::zero", "failed sum.test.js::sum > adds", "passed sum.test.js::sum > adds (again)",
                "skipped sum.test.js::sum > waits", "skipped sum.test.js::sum > is to do",
                "passed sum.test.js::outer > inner", "passed sum.test.js::outer");

TEST(NodeTest, ListsTestsBesideTheUsersReporter) {
  const TestReport report = RunnerProject(kNodeProject).run("node --test --test-reporter=spec");
  EXPECT_THAT(entries(report), kNodeEntries) << report.exit.output;
  EXPECT_THAT(report.exit.output, HasSubstr("✔ zero"));
  EXPECT_THAT(test_named(report, "adds").message,
              AllOf(HasSubstr("38 !== 42"), HasSubstr("sum.test.js:7"), Not(HasSubstr("node:internal"))));
}

TEST(NodeTest, IsSeenInAFileRunDirectlyWithOptionsOfItsOwn) {
  EXPECT_THAT(entries(RunnerProject(kNodeProject).run("NODE_OPTIONS=--no-warnings node sum.test.js")), kNodeEntries);
}

TEST(NodeTest, RunsOneTestAlone) {
  RunnerProject bench(kNodeProject);
  bench.change("other.test.js", "throw new Error('must not load');");
  const TestReport report = bench.run("node --test");
  const TestReport alone = bench.run_alone("node --test", test_named(report, "adds (again)"));
  EXPECT_THAT(entries(alone), ElementsAre("passed sum.test.js::sum > adds (again)"));
  EXPECT_TRUE(alone.green()) << alone.exit.output;
  EXPECT_EQ(test_named(report, "inner").selector, "");
}

TEST(NodeTest, ASubtestsLinesCountForItsSelectedParent) {
  RunnerProject project({{"lib.js", "exports.one = () => {\n  return 1;\n};\n"}, {"a.test.js", R"js(
const { one } = require("./lib");
require("node:test")("outer", async (t) => { await t.test("inner", () => { one(); }); });
)js"}});
  const TestResult outer = test_named(project.run("node --test"), "outer");
  for (const char* command : {"node --test", "node a.test.js"}) {
    const TestReport report = project.run(command, {.only = {outer}, .measures_coverage = true});
    EXPECT_THAT(report.coverage.value().by_test.at(outer.id).at("lib.js"), Contains(2)) << command;
  }
}

TEST(NodeTest, AFilterThatMatchesNothingRanNoTest) {
  const TestReport report = RunnerProject(kNodeProject).run("node --test --test-name-pattern=nothing");
  EXPECT_THAT(entries(report), ElementsAre("error"));
  EXPECT_TRUE(report.filtered);
}

TEST(NodeTest, AProjectWithNoTestFileRanNoTest) {
  EXPECT_THAT(errors_of(RunnerProject({{"sum.js", ""}}).run("node --test")), HasSubstr("no test ran"));
}

TEST(NodeTest, AFileThatExitsOrDoesNotLoadIsAnError) {
  RunnerProject bench(kNodeProject);
  bench.change("sum.js", "process.exit(0);");
  EXPECT_THAT(entries(bench.run("node --test")), ElementsAre("error sum.test.js"));
  bench.change("sum.js", "exports.sum = (;");
  const TestReport report = bench.run("node --test");
  EXPECT_THAT(entries(report), ElementsAre("error sum.test.js"));
  EXPECT_THAT(errors_of(report), AllOf(HasSubstr("SyntaxError"), HasSubstr("sum.js:1")));
}

TEST(NodeTest, ARejectionAfterTheTestIsAnError) {
  const TestReport report = RunnerProject({{"a.test.mjs", R"(import test from "node:test";
test("a", () => { setTimeout(() => Promise.reject(new Error("too late")), 10); });)"}})
                                .run("node --test");
  EXPECT_THAT(entries(report), ElementsAre("passed a.test.mjs::a", "error a.test.mjs"));
  EXPECT_THAT(errors_of(report), HasSubstr("too late"));
}

TEST(NodeTest, ALoopThatNeverYieldsNamesItsTest) {
  RunnerProject bench(kNodeProject);
  bench.change("sum.js", "exports.sum = (a) => { while (a > 1); return 1; };");
  EXPECT_THAT(entries(bench.run_until_silent("node --test", Seconds(3))),
              ElementsAre("passed sum.test.js::zero", "failed sum.test.js::sum > adds", "error"));
}

TEST(NodeTest, WatchModeIsRefused) {
  const TestReport report = RunnerProject(kNodeProject).run("node --test --watch sum.test.js");
  EXPECT_THAT(report.cannot_run, HasSubstr("watch mode"));
  EXPECT_FALSE(report.exit.timed_out);
}

}  // namespace
}  // namespace regreen

#include "testing/runner_project.h"

namespace regreen {
namespace {

const std::string kTape = "node_modules/.bin/tape 'test/*.js'";

const FileTexts kTapeProject = {
    {"package.json", "{}"},
    {"sum.js", "exports.sum = (a, b) => {\n  return a - b;\n};\nexports.one = () => {\n  return 1;\n};\n"},
    {"helper.js", "module.exports = (name, body) => require('tape')(name, async (t) => body(t));"},
    {"test/other.js", R"(require("../helper")("through a helper", (t) => t.pass());)"},
    {"test/sum.js", R"js(const test = require("tape");
const { one, sum } = require("../sum");
let ready = false;
test("set up", (t) => { ready = true; t.end(); });
test("sum", (t) => {
  t.test("adds", (st) => { st.deepEqual({ total: sum(40, 2) }, { total: 42 }, "the total"); st.end(); });
  t.test("is one", (st) => { st.plan(2); st.ok(ready); st.equal(one(), 1); });
  t.end();
});
test("skipped", { skip: true }, (t) => t.end());
test("planned", { todo: true }, (t) => { t.fail(); t.end(); });
test("last", (t) => t.end());
)js"}};

TestReport run_tape_on(const std::string& tests) {
  return RunnerProject({{"package.json", "{}"}, {"a.js", "const test = require('tape');\n" + tests}}).run("node a.js");
}

TEST(Tape, ReportsEachTestWithItsFileAndFailure) {
  const TestReport report = RunnerProject(kTapeProject).run(kTape + " | cat");
  EXPECT_THAT(entries(report), ElementsAre("passed test/other.js::through a helper", "passed test/sum.js::set up",
                                           "failed test/sum.js::sum", "failed test/sum.js::sum > adds",
                                           "passed test/sum.js::sum > is one", "skipped test/sum.js::skipped",
                                           "skipped test/sum.js::planned", "passed test/sum.js::last"));
  EXPECT_THAT(report.runners, ElementsAre("tape"));
  EXPECT_THAT(report.exit.output, HasSubstr("TAP version 13"));
  EXPECT_THAT(test_named(report, "adds").message,
              AllOf(HasSubstr("the total"), HasSubstr("expected: { total: 42 }"), HasSubstr("actual: { total: 38 }"),
                    HasSubstr("test/sum.js:6"), Not(HasSubstr("node_modules"))));
}

TEST(Tape, ASelectedTestKeepsItsSetUpAndIgnoresOtherFailures) {
  RunnerProject project(kTapeProject);
  const TestReport all = project.run(kTape);
  project.change("test/other.js", "require('tape')('left out', () => process.exit(1));");
  const TestReport alone = project.run(kTape, {.only = {test_named(all, "is one")}, .stops_at_first_failure = true});
  EXPECT_THAT(entries(alone), ElementsAre("passed test/sum.js::sum > is one"));
  EXPECT_TRUE(alone.green()) << alone.exit.output;
  EXPECT_THAT(entries(project.run_alone(kTape, test_named(all, "sum"))), ElementsAre("failed test/sum.js::sum"));
}

TEST(Tape, StopsAtTheFirstFailure) {
  const TestReport report = RunnerProject(kTapeProject).run("node test/sum.js", {.stops_at_first_failure = true});
  EXPECT_THAT(entries(report),
              ElementsAre("passed test/sum.js::set up", "failed test/sum.js::sum", "failed test/sum.js::sum > adds"));
}

TEST(Tape, MeasuresTheLinesOfEachTest) {
  Coverage coverage = RunnerProject(kTapeProject).run(kTape, {.measures_coverage = true}).coverage.value();
  EXPECT_THAT(coverage.by_test["test/sum.js::sum > adds"]["sum.js"], AllOf(Contains(2), Not(Contains(5))));
  EXPECT_THAT(coverage.by_test["test/sum.js::sum > is one"]["sum.js"], AllOf(Contains(5), Not(Contains(2))));
  EXPECT_THAT(coverage.by_test["test/sum.js::sum"]["sum.js"], AllOf(Contains(2), Contains(5)));
  EXPECT_THAT(coverage.outside_tests["sum.js"], AllOf(Contains(1), Not(Contains(2))));
}

TEST(Tape, ATestThatThrowsExitsOrNeverEndsHasFailed) {
  const TestReport thrown =
      run_tape_on(R"(test("a", () => { throw new Error("broken"); }); test("b", (t) => t.end());)");
  EXPECT_THAT(entries(thrown), ElementsAre("failed a.js::a", "error"));
  EXPECT_THAT(test_named(thrown, "a").message, HasSubstr("broken"));
  EXPECT_THAT(entries(run_tape_on(R"(test("a", () => process.exit(0)); test("b", (t) => t.end());)")),
              ElementsAre("failed a.js::a", "error"));
  EXPECT_THAT(entries(run_tape_on(R"(test("a", (t) => { t.plan(2); t.pass(); t.end(); });)")),
              ElementsAre("failed a.js::a"));
  EXPECT_THAT(entries(run_tape_on(R"(test("a", () => {});)")), Contains("failed a.js::a"));
}

TEST(Tape, AFileThatDoesNotLoadIsAnError) {
  const TestReport report = run_tape_on("require('./missing');");
  EXPECT_THAT(entries(report), ElementsAre("error"));
  EXPECT_THAT(errors_of(report), HasSubstr("Cannot find module './missing'"));
}

TEST(Tape, OnlyIsAFilterAndAHarnessWithinATestDoesNotCount) {
  const TestReport report = run_tape_on(R"js(test("left out", (t) => t.end());
test.only("outer", (t) => {
  const inner = test.createHarness();
  inner.createStream();
  inner("inner", (st) => { st.end(); t.end(); });
});
)js");
  EXPECT_THAT(entries(report), ElementsAre("passed a.js::outer"));
  EXPECT_TRUE(report.filtered);
}

}  // namespace
}  // namespace regreen

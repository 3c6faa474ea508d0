#include "testing/runner_project.h"

namespace regreen {
namespace {

// Vite would keep its cache in node_modules, which these projects only link to.
const std::string kVitest = "node_modules/.bin/vitest --no-cache";

const FileTexts kVitestProject = {{"package.json", R"({"type": "module"})"},
                                  {"sum.js", "export const sum = (a, b) => a - b;\n"},
                                  {"sum.test.js", R"js(import { describe, expect, test } from "vitest";
import { sum } from "./sum.js";
describe("sum", () => {
  test("zero", () => expect(sum(1, 0)).toBe(1));
  test("adds", () => expect({ total: sum(40, 2) }).toEqual({ total: 42 }));
  test.fails("is known", () => expect(1).toBe(2));
  test.skip("waits", () => {});
  test("snapshot", () => expect(1).toMatchSnapshot());
});
)js"}};

TEST(Vitest, RunsOnceToTheEndAndWritesNoSnapshot) {
  RunnerProject bench(kVitestProject);
  const TestReport report = bench.run(kVitest + " --watch --bail=1");
  EXPECT_THAT(entries(report),
              UnorderedElementsAre("passed sum.test.js::sum > zero", "failed sum.test.js::sum > adds",
                                   "skipped sum.test.js::sum > is known", "skipped sum.test.js::sum > waits",
                                   "failed sum.test.js::sum > snapshot"))
      << report.exit.output;
  EXPECT_THAT(report.exit.output, HasSubstr("Test Files"));
  EXPECT_THAT(test_named(report, "adds").message,
              AllOf(HasSubstr("38"), HasSubstr("42"), HasSubstr("sum.test.js:5"), Not(HasSubstr("node_modules"))));
  EXPECT_EQ(bench.read("__snapshots__/sum.test.js.snap"), std::nullopt);
}

TEST(Vitest, ReadsATitleWithAnUnpairedSurrogate) {
  RunnerProject bench(kVitestProject);
  bench.change("sum.test.js", R"(import { test } from "vitest"; test("a \udead \ud83d\ude00", () => {});)");
  const TestReport report = bench.run(kVitest);
  EXPECT_TRUE(report.green());
  EXPECT_THAT(entries(report), ElementsAre("passed sum.test.js::a \uFFFD \U0001F600"));
}

TEST(Vitest, KeepsConfiguredReportersAndRunsOneTestAlone) {
  RunnerProject bench(kVitestProject, Isolation::copy);
  bench.change("vitest.config.js", "export default { test: { reporters: [['junit', { outputFile: 'junit.xml' }]] } };");
  bench.change("broken.test.js", "import './missing.js';");
  const TestReport report = bench.run(kVitest);
  EXPECT_THAT(entries(report), AllOf(SizeIs(6), Contains("error broken.test.js"))) << report.exit.output;
  EXPECT_THAT(bench.read("junit.xml").value_or(""), HasSubstr("zero"));

  const TestReport alone = bench.run_alone(kVitest, test_named(report, "zero"));
  EXPECT_THAT(entries(alone), ElementsAre("passed sum.test.js::sum > zero"));
  EXPECT_TRUE(alone.green()) << alone.exit.output;
}

TEST(Vitest, ReportsItsTestTimeout) {
  RunnerProject project(kVitestProject, Isolation::copy);
  EXPECT_EQ(project.run(kVitest).test_timeout, Seconds(5));
  project.change("vitest.config.js", "export default { test: { testTimeout: 12500 } };");
  EXPECT_EQ(project.run(kVitest).test_timeout, Seconds(12.5));
}

TEST(Vitest, IsSeenWhereViteWillNotLoadTheReporter) {
  RunnerProject project(kVitestProject, Isolation::copy);
  project.change("vitest.config.js",
                 R"js(const load = (id) => { if (id.endsWith("_reporter.mjs")) throw new Error(id); };
export default { plugins: [{ name: "confined", load }] };)js");
  EXPECT_THAT(entries(project.run(kVitest)), Contains("passed sum.test.js::sum > zero"));
}

TEST(Vitest, AnUnhandledRejectionIsTheError) {
  RunnerProject bench(kVitestProject);
  bench.change("sum.js", "export const sum = (a) => { Promise.reject(new Error('left behind')); return a; };");
  const TestReport report = bench.run(kVitest + " run -t zero");
  EXPECT_EQ(report.tally().failed, 0);
  EXPECT_FALSE(report.green());
  EXPECT_TRUE(report.filtered);
  EXPECT_THAT(errors_of(report), AllOf(HasSubstr("left behind"), HasSubstr("sum.js:1")));
}

TEST(Vitest, ALoopThatNeverYieldsNamesItsTest) {
  RunnerProject bench(kVitestProject);
  bench.change("sum.js", "export const sum = (a) => { while (a > 1); return 1; };");
  const TestReport report = bench.run_until_silent(kVitest, Seconds(8));
  EXPECT_THAT(entries(report), Contains("failed sum.test.js::sum > adds"));
  EXPECT_EQ(report.tally().failed, 1);
}

}  // namespace
}  // namespace regreen

// What Node's runners must all do when asked for some tests, for a stop at a failure, or for coverage.
#include "testing/runner_project.h"
#include "testing/test_session.h"

namespace regreen {
namespace {

using ::testing::IsSupersetOf;

struct NodeRunner {
  std::string name;
  std::string command;
  std::string imports;  // the first line of a test file
  FileTexts settings;
  bool loads_all_files = false;
};

const std::string kNodeAssert = R"(import assert from "node:assert";)";

const NodeRunner kJestRunner = {"Jest",
                                "node_modules/.bin/jest --maxWorkers=2 --no-cache --coverage",
                                kNodeAssert,
                                {{"package.json", R"({"babel": {"plugins": ["@babel/transform-modules-commonjs"]},
                          "jest": {"coverageThreshold": {"global": {"lines": 100}}}})"}}};

// Its provider of coverage is not installed, so each run with that flag must turn the project's coverage off.
const NodeRunner kVitestRunner = {"Vitest",
                                  "node_modules/.bin/vitest --no-cache ${REGREEN_SELECTION:+--coverage}",
                                  kNodeAssert + R"(import { beforeAll, beforeEach, describe, test } from "vitest";)",
                                  {{"package.json", R"({"type": "module"})"}}};

const NodeRunner kNodeTestRunner = {
    "NodeTest",
    "node --test",
    kNodeAssert + R"(import { before as beforeAll, beforeEach, describe, test } from "node:test";)",
    {{"package.json", R"({"type": "module"})"}}};

const std::string kMochaImports = kNodeAssert + "const [test, beforeAll] = [it, before];";

const NodeRunner kMochaRunner = {
    "Mocha", "node_modules/.bin/mocha '*.test.js'", kMochaImports, {{"package.json", R"({"type": "module"})"}}, true};

const NodeRunner kParallelMochaRunner = {"ParallelMocha", kMochaRunner.command + " --parallel --jobs 2", kMochaImports,
                                         kMochaRunner.settings};

class NodeRunners : public ::testing::TestWithParam<NodeRunner> {
 protected:
  static FileTexts project_with(FileTexts files) {
    for (auto& [path, text] : files) {
      if (path.ends_with(".test.js")) text.insert(0, GetParam().imports);
    }
    files.insert(GetParam().settings.begin(), GetParam().settings.end());
    return files;
  }
};

TestResult test_with_id(const TestReport& report, const std::string& id) {
  const auto found = std::ranges::find(report.tests, id, &TestResult::id);
  if (found == report.tests.end()) throw std::runtime_error("no test is " + id + "\n" + report.exit.output);
  return *found;
}

TEST_P(NodeRunners, RunOnlyTheSelectedTestsOfTheSelectedFiles) {
  RunnerProject project(
      project_with({{"a.test.js", R"js(
describe("group", () => {
  test("costs $1 (or so)", () => {});
  test("left out", () => assert.fail());
});
test("shared name", () => assert.fail());
)js"},
                    {"b.test.js", R"js(test("shared name", () => {}); test("also", () => {});)js"},
                    {"c.test.js", GetParam().loads_all_files ? "" : R"js(throw new Error("must not load");)js"}}));
  TestSession session(project.workspace(), GetParam().command, Seconds(200));
  const TestReport all = must(session.run({}));
  const TestReport some = must(
      session.rerun({}, {.only = {test_with_id(all, "a.test.js::group > costs $1 (or so)"),
                                  test_with_id(all, "b.test.js::shared name"), test_with_id(all, "b.test.js::also")}}));
  EXPECT_THAT(entries(some), UnorderedElementsAre("passed a.test.js::group > costs $1 (or so)",
                                                  "passed b.test.js::shared name", "passed b.test.js::also"));
  EXPECT_TRUE(some.green()) << some.exit.output;
}

TEST_P(NodeRunners, StopAtTheFirstFailure) {
  RunnerProject project(project_with({{"a.test.js", R"js(
test("first", () => {});
describe("group", () => {
  test("second", () => assert.fail());
  test("third", () => assert.fail());
});
describe("later", () => { test("fourth", () => { for (;;); }); });
)js"}}));
  const TestReport report = project.run(GetParam().command, {.stops_at_first_failure = true});
  EXPECT_THAT(entries(report), IsSupersetOf({"passed a.test.js::first", "failed a.test.js::group > second"}));
  EXPECT_EQ(report.tally().failed, 1) << report.exit.output;
  EXPECT_THAT(report.errors, IsEmpty()) << errors_of(report);
}

const std::string kPrices = R"js(export const rate = 2;
export function price(amount) {
  if (amount > 10) {
    return amount * rate;
  }
  return `small
    amount
  `.length;
}
export async function later() {
  await null;
  return "späť 😀";
}
export function prepare() {
  return "once";
}
export function reset() {
  return "each";
}
export function unused() {
  return "never";
}
)js";

TEST_P(NodeRunners, MeasureTheLinesOfEachTest) {
  RunnerProject project(project_with({{"prices.js", kPrices},
                                      {"a.test.js", R"js(
import { later, prepare, price, reset } from "./prices.js";
describe("price", () => {
  beforeAll(() => { prepare(); });
  beforeEach(() => { reset(); });
  test("large", () => assert.equal(price(20), 40));
  test("small", () => assert.equal(price(1), 19));
});
test("later", async () => assert.ok(await later()));
)js"},
                                      {"b.test.js", R"js(
import { price } from "./prices.js";
test("large", () => assert.equal(price(20), 40));
)js"}}));
  TestSession session(project.workspace(), GetParam().command, Seconds(200));
  const TestReport report = must(session.run({}, {.measures_coverage = true}));
  ASSERT_TRUE(report.green()) << report.exit.output;
  Coverage coverage = report.coverage.value();
  const auto lines_of = [&](const std::string& id) { return coverage.by_test[id]["prices.js"]; };
  const auto lacks = [](auto... lines) { return AllOf(Not(Contains(lines))...); };
  EXPECT_THAT(lines_of("a.test.js::price > large"), AllOf(IsSupersetOf({3, 4, 18}), lacks(6, 7, 12, 21)));
  EXPECT_THAT(lines_of("a.test.js::price > small"), AllOf(IsSupersetOf({3, 6, 7, 8, 18}), lacks(4, 12, 15, 21)));
  EXPECT_THAT(lines_of("a.test.js::later"), AllOf(IsSupersetOf({11, 12}), lacks(3, 18, 21)));
  EXPECT_THAT(lines_of("b.test.js::large"), AllOf(IsSupersetOf({3, 4}), lacks(6, 18, 21)));
  EXPECT_THAT(coverage.outside_tests["prices.js"], AllOf(IsSupersetOf({1, 15}), lacks(4, 6, 12, 21)));
  EXPECT_THAT(coverage.by_test["a.test.js::later"]["a.test.js"], AllOf(Contains(9), lacks(6, 7)));
}

TEST_P(NodeRunners, MeasureAChildProcessAndALongListOfLines) {
  std::string script = "let sum = 0;\n";
  for (int block = 0; block < 3000; ++block) script += "if (sum < 0) {\n  sum--;\n}\n";
  RunnerProject project(project_with({{"tool.cjs", script + "sum++;\n"}, {"a.test.js", R"js(
import { execFileSync } from "node:child_process";
test("tool", () => { execFileSync(process.execPath, ["tool.cjs"]); });
)js"}}));
  const TestReport report = project.run(GetParam().command, {.measures_coverage = true});
  ASSERT_TRUE(report.green()) << report.exit.output;
  const std::set<int> lines = report.coverage.value().outside_tests.at("tool.cjs");
  for (int line = 2; line < 9000; line += 3) ASSERT_TRUE(lines.contains(line) && !lines.contains(line + 1)) << line;
  EXPECT_TRUE(lines.contains(9002));
}

INSTANTIATE_TEST_SUITE_P(, NodeRunners,
                         ::testing::Values(kJestRunner, kVitestRunner, kNodeTestRunner, kMochaRunner,
                                           kParallelMochaRunner),
                         [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace regreen

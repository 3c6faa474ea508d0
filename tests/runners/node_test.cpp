#include "runners/bench.h"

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
  const Ledger ledger = Bench(kNodeProject).run("node --test --test-reporter=spec");
  EXPECT_THAT(entries(ledger), kNodeEntries) << ledger.exit.output;
  EXPECT_THAT(ledger.exit.output, HasSubstr("✔ zero"));
  EXPECT_THAT(test_named(ledger, "adds").message,
              AllOf(HasSubstr("38 !== 42"), HasSubstr("sum.test.js:7"), Not(HasSubstr("node:internal"))));
}

TEST(NodeTest, IsSeenInAFileRunDirectlyWithOptionsOfItsOwn) {
  EXPECT_THAT(entries(Bench(kNodeProject).run("NODE_OPTIONS=--no-warnings node sum.test.js")), kNodeEntries);
}

TEST(NodeTest, RunsOneTestAlone) {
  Bench bench(kNodeProject);
  bench.change("other.test.js", "throw new Error('must not load');");
  const Ledger ledger = bench.run("node --test");
  const Ledger alone = bench.run_alone("node --test", test_named(ledger, "adds (again)"));
  EXPECT_THAT(entries(alone), ElementsAre("passed sum.test.js::sum > adds (again)"));
  EXPECT_TRUE(alone.green()) << alone.exit.output;
  EXPECT_EQ(test_named(ledger, "inner").selector, "");
}

TEST(NodeTest, AFilterThatMatchesNothingRanNoTest) {
  const Ledger ledger = Bench(kNodeProject).run("node --test --test-name-pattern=nothing");
  EXPECT_THAT(entries(ledger), ElementsAre("error"));
  EXPECT_TRUE(ledger.filtered);
}

TEST(NodeTest, AProjectWithNoTestFileRanNoTest) {
  EXPECT_THAT(errors_of(Bench({{"sum.js", ""}}).run("node --test")), HasSubstr("no test ran"));
}

TEST(NodeTest, AFileThatExitsOrDoesNotLoadIsAnError) {
  Bench bench(kNodeProject);
  bench.change("sum.js", "process.exit(0);");
  EXPECT_THAT(entries(bench.run("node --test")), ElementsAre("error sum.test.js"));
  bench.change("sum.js", "exports.sum = (;");
  const Ledger ledger = bench.run("node --test");
  EXPECT_THAT(entries(ledger), ElementsAre("error sum.test.js"));
  EXPECT_THAT(errors_of(ledger), AllOf(HasSubstr("SyntaxError"), HasSubstr("sum.js:1")));
}

TEST(NodeTest, ARejectionAfterTheTestIsAnError) {
  const Ledger ledger = Bench({{"a.test.mjs", R"(import test from "node:test";
test("a", () => { setTimeout(() => Promise.reject(new Error("too late")), 10); });)"}})
                            .run("node --test");
  EXPECT_THAT(entries(ledger), ElementsAre("passed a.test.mjs::a", "error a.test.mjs"));
  EXPECT_THAT(errors_of(ledger), HasSubstr("too late"));
}

TEST(NodeTest, ALoopThatNeverYieldsNamesItsTest) {
  Bench bench(kNodeProject);
  bench.change("sum.js", "exports.sum = (a) => { while (a > 1); return 1; };");
  EXPECT_THAT(entries(bench.run_until_silent("node --test", Seconds(3))),
              ElementsAre("passed sum.test.js::zero", "failed sum.test.js::sum > adds", "error"));
}

TEST(NodeTest, WatchModeIsRefused) {
  const Ledger ledger = Bench(kNodeProject).run("node --test --watch sum.test.js");
  EXPECT_THAT(ledger.cannot_run, HasSubstr("watch mode"));
  EXPECT_FALSE(ledger.exit.timed_out);
}

}  // namespace
}  // namespace regreen

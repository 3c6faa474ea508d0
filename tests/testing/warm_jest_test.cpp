#include "testing/runner_project.h"
#include "testing/test_session.h"

namespace regreen {
namespace {

std::string cart_with(const std::string& body) { return "exports.total = (a, b) => { " + body + " };\n"; }

const FileTexts kWarmJestProject = {{"package.json", R"({"jest": {"globalSetup": "./setup.js"}})"},
                                    {"setup.js", R"js(module.exports = () => {
  require("fs").appendFileSync("starts.log", "x");
  process.env.CURRENCY = "EUR";
};)js"},
                                    {"cart.js", cart_with("return a + b;")},
                                    {"cart.test.js", R"js(const { total } = require("./cart");
test("zero", () => expect(total(1, 0)).toBe(1));
test("adds", async () => expect(await total(40, 2)).toBe(42));
test("waits", (done) => { setTimeout(done, 30); });
test("currency", () => expect(process.env.CURRENCY).toBe("EUR"));
)js"}};

class WarmJestRuns : public ::testing::Test {
 protected:
  void SetUp() override {
    baseline_ = must(session_.run({}));
    ASSERT_TRUE(baseline_.green()) << baseline_.exit.output;
    ASSERT_TRUE(session_.stays_warm());
  }

  TestReport with_body(const std::string& body, const TestOptions& options = {}) {
    return must(session_.rerun_warm({{"cart.js", cart_with(body)}}, options));
  }

  // Besides the baseline's.
  std::size_t starts() const { return project_.read("starts.log").value().size() - 1; }

  RunnerProject project_{kWarmJestProject, Isolation::copy};
  TestSession session_{project_.workspace(), "node_modules/.bin/jest", Seconds(200)};
  TestReport baseline_;
};

TEST_F(WarmJestRuns, GiveWhatColdRunsOnEditedFilesGive) {
  const Strings bodies = {"return a - b;", "return b + a;", "return a +;", "throw new Error('no');"};
  std::vector<TestReport> warm;
  for (const auto& body : bodies) warm.push_back(with_body(body));
  EXPECT_THAT(test_named(warm[0], "adds").message, AllOf(HasSubstr("Received: 38"), HasSubstr("cart.test.js:3")));
  EXPECT_THAT(errors_of(warm[2]), HasSubstr("Unexpected token"));
  EXPECT_TRUE(must(session_.rerun_warm({})).green());
  EXPECT_EQ(project_.read("cart.js"), kWarmJestProject.at("cart.js"));
  EXPECT_EQ(starts(), 1);

  for (std::size_t index = 0; index < bodies.size(); ++index) {
    const TestReport cold = must(session_.rerun({{"cart.js", cart_with(bodies[index])}}));
    EXPECT_EQ(entries(warm[index]), entries(cold)) << bodies[index];
    EXPECT_EQ(warm[index].exit.status, cold.exit.status) << bodies[index];
  }
}

TEST_F(WarmJestRuns, SelectAndStopForOneRequestOnly) {
  const TestReport alone = with_body("return a;", {.only = {test_named(baseline_, "zero")}});
  EXPECT_THAT(entries(alone), ElementsAre("passed cart.test.js::zero"));
  EXPECT_TRUE(alone.green());
  EXPECT_EQ(with_body("return 0;", {.stops_at_first_failure = true}).tally().failed, 1);
  EXPECT_EQ(with_body("return 0;").tally().failed, 2);
  EXPECT_EQ(starts(), 1);
}

TEST_F(WarmJestRuns, SurviveEndlessLoopsAndWaits) {
  ASSERT_TRUE(must(session_.rerun_warm({})).green());
  for (const char* body : {"while (b); return a;", "return b ? new Promise(() => {}) : a;"}) {
    const TestReport report = with_body(body, {.time_limit = Seconds(3)});
    EXPECT_TRUE(report.exit.timed_out) << body;
    EXPECT_THAT(entries(report), ElementsAre("passed cart.test.js::zero", "failed cart.test.js::adds", "error"));
  }
  EXPECT_TRUE(must(session_.rerun_warm({{"cart.js", "for (;;);"}}, {.time_limit = Seconds(3)})).exit.timed_out);
  EXPECT_TRUE(with_body("return b + a;").green());
  EXPECT_EQ(starts(), 1);
}

TEST_F(WarmJestRuns, StartAgainAfterALoopThatCannotBeInterrupted) {
  EXPECT_TRUE(with_body("return b ? Promise.resolve().then(() => { for (;;); }) : a;", {.time_limit = Seconds(3)})
                  .exit.timed_out);
  EXPECT_TRUE(with_body("return b + a;").green());
}

TEST_F(WarmJestRuns, InheritNoTimerOrMockFromAnEarlierRun) {
  with_body("setInterval(() => { throw new Error('left behind'); }, 5); require('path').posix.toNamespacedPath = 0;");
  const TestReport next = with_body("return require('path').posix.toNamespacedPath ? a + b : 0;");
  EXPECT_TRUE(next.green()) << ::testing::PrintToString(entries(next));
  EXPECT_EQ(starts(), 1);
}

TEST_F(WarmJestRuns, InheritNoServerFromAnEarlierRun) {
  const std::string listens = "require('net').createServer().listen(0, '127.0.0.1'); return a + b;";
  with_body(listens);
  EXPECT_TRUE(with_body("return process.getActiveResourcesInfo().includes('TCPServerWrap') ? 0 : a + b;").green());
}

TEST(WarmJestSnapshots, AnObsoleteSnapshotFailsTheRun) {
  RunnerProject project(
      {{"package.json", "{}"},
       {"list.js", "module.exports = [1];"},
       {"a.test.js", R"js(test("a", () => require("./list").forEach((item) => expect(item).toMatchSnapshot()));)js"},
       {"__snapshots__/a.test.js.snap", "// Jest Snapshot v1, https://goo.gl/fbAQLP\n\nexports[`a 1`] = `1`;\n"}});
  TestSession session(project.workspace(), "node_modules/.bin/jest", Seconds(200));
  ASSERT_TRUE(must(session.run({})).green());
  const FileOverlay empty = {{"list.js", "module.exports = [];"}};
  EXPECT_FALSE(must(session.rerun_warm(empty)).green());
  EXPECT_FALSE(must(session.rerun(empty)).green());
}

TEST_F(WarmJestRuns, GoColdForAFileThatIsReadInAnotherWay) {
  const std::string setup = replace_all(kWarmJestProject.at("setup.js"), "EUR", "USD");
  EXPECT_THAT(entries(must(session_.rerun_warm({{"setup.js", setup}}))), Contains("failed cart.test.js::currency"));
  // Each of these passes only if it sees its own text in the file.
  for (const char* read : {"require('child_process').execFileSync('cat', [__filename]) + ''",
                           "require('fs').promises.readFile(__filename, 'utf8')"}) {
    const std::string body =
        fmt::format("return b ? Promise.resolve({}).then((text) => text.includes('Promise') && 42) : a;", read);
    EXPECT_TRUE(with_body(body).green()) << read;
  }
}

}  // namespace
}  // namespace regreen

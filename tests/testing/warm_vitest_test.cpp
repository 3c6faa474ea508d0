#include "testing/runner_project.h"
#include "testing/test_session.h"

namespace regreen {
namespace {

std::string price_with(const std::string& body) { return "export const price = (a, b) => { " + body + " };\n"; }

const FileTexts kWarmVitestProject = {
    {"package.json", R"({"type": "module"})"},
    {"vitest.config.js", R"js(import { appendFileSync } from "node:fs";
import { test } from "./settings.js";
appendFileSync(process.env.STARTS, "x");
export default { test };)js"},
    {"settings.js", R"(export const test = { globalSetup: "./setup.js" };)"},
    {"setup.js", R"(import { name } from "./currency.js"; export default () => void (process.env.CURRENCY = name);)"},
    {"currency.js", R"(export const name = "EUR";)"},
    {"price.js", price_with("return a + b;")},
    {"tax.cjs", "exports.rate = 20;"},
    {"price.test.js", R"js(import { expect, test } from "vitest";
import { price } from "./price.js";
test("zero", () => expect(price(1, 0) + process.env.CURRENCY).toBe("1EUR"));
test("adds", () => expect(price(40, 2)).toBe(42));
test("taxes", () => expect(require("./tax.cjs").rate).toBe(20));
)js"}};

class WarmVitestRuns : public ::testing::Test {
 protected:
  TestReport with_body(const std::string& body, const TestOptions& options = {}) {
    return must(session_.rerun_warm({{"price.js", price_with(body)}}, options));
  }

  // Besides the baseline's.
  std::size_t starts() const { return must(read_file(log_)).size() - 1; }

  RunnerProject project_{kWarmVitestProject};
  fs::path log_ = project_.workspace().shared_folder() / "starts";
  TestSession session_{project_.workspace(),
                       fmt::format("STARTS={} node_modules/.bin/vitest --no-cache", log_.string()), Seconds(200)};
};

TEST_F(WarmVitestRuns, SeeEachEditAndSelectionForOneRequestOnly) {
  const TestReport baseline = must(session_.run({}));
  ASSERT_TRUE(baseline.green()) << baseline.exit.output;
  const TestReport alone = with_body("return a;", {.only = {test_named(baseline, "zero")}});
  EXPECT_THAT(entries(alone), ElementsAre("passed price.test.js::zero"));
  EXPECT_TRUE(alone.green());
  EXPECT_EQ(with_body("return 0;", {.stops_at_first_failure = true}).tally().failed, 1);
  EXPECT_THAT(errors_of(with_body("return a +;")), HasSubstr("price.js"));
  const TestReport required = must(session_.rerun_warm({{"tax.cjs", "exports.rate = 0;"}}));
  EXPECT_THAT(entries(required), UnorderedElementsAre("passed price.test.js::zero", "passed price.test.js::adds",
                                                      "failed price.test.js::taxes"));
  EXPECT_EQ(required.exit.status, 1);
  EXPECT_TRUE(must(session_.rerun_warm({})).green());
  EXPECT_EQ(starts(), 1);

  EXPECT_EQ(must(session_.rerun_warm({{"currency.js", R"(export const name = "USD";)"}})).tally().failed, 1);
}

TEST_F(WarmVitestRuns, LeaveNoEditBehindAfterAnEndlessLoop) {
  ASSERT_TRUE(must(session_.run({})).green());
  EXPECT_TRUE(with_body("while (b); return a;", {.time_limit = Seconds(0)}).exit.timed_out);
  EXPECT_EQ(project_.read("price.js"), kWarmVitestProject.at("price.js"));
}

TEST_F(WarmVitestRuns, AreNotMadeWhereOldCodeMayStayInUse) {
  const std::string builds = R"(import { copyFileSync } from "node:fs";
export default () => { copyFileSync("price.js", "built.js"); process.env.CURRENCY = "EUR"; };)";
  const std::string shares = R"(export const test = { isolate: false, globalSetup: "./setup.js" };)";
  for (const FileOverlay& files : {FileOverlay{{"setup.js", builds}}, FileOverlay{{"settings.js", shares}}}) {
    ASSERT_TRUE(must(session_.run(files)).green());
    EXPECT_EQ(with_body("return 0;").tally().failed, 2);
    EXPECT_FALSE(session_.stays_warm());
  }
}

}  // namespace
}  // namespace regreen

#include "testing/runner_project.h"

namespace regreen {
namespace {

TestReport report_of(const std::string& output, const std::string& command = "cat output") {
  return RunnerProject({{"output", output}, {"t/a.t", ""}, {"t/b.t", ""}}).run(command);
}

TEST(Tap, ReadsOutcomesAndLeavesNumbersOutOfIds) {
  const TestReport report = report_of(R"(building
1..7
ok 1 - adds
not ok 2 subtracts
# in file sum.bats, line 9
ok 3 - divides # SKIP no floats
not ok 4 - rounds # todo later
ok 5 - issue \# skip 12 # time=3.1ms
ok 6
)"
                                      "\x1b[32mok\x1b[0m - in colour\r\n");
  EXPECT_THAT(entries(report), ElementsAre("passed adds", "failed subtracts", "skipped divides", "skipped rounds",
                                           "passed issue # skip 12", "passed (unnamed)", "passed in colour"));
  EXPECT_THAT(report.runners, ElementsAre("tap"));
  EXPECT_THAT(test_named(report, "subtracts").message, HasSubstr("sum.bats, line 9"));
  EXPECT_EQ(test_named(report, "divides").message, "no floats");
  EXPECT_FALSE(report.green());
}

TEST(Tap, ReadsSubtestsAndYaml) {
  const TestReport report = report_of(R"(TAP version 14
# Subtest: cart
    # Subtest: total
        1..1
        not ok 1 - adds
          ---
          expected: |
            ok 1 - quoted
            1..9
          actual: 3
          ...
    not ok 1 - total
    1..1
not ok 1 - cart
ok 2 - buffered # time=2ms {
    ok 1 - inner
    1..1
}
    not ok 1 - unfinished
    1..1
not ok 3 - planned # TODO
1..3
)");
  EXPECT_THAT(entries(report),
              ElementsAre("failed cart > total > adds", "failed cart > total", "failed cart", "passed buffered",
                          "passed buffered > inner", "skipped planned > unfinished", "skipped planned"));
  EXPECT_THAT(test_named(report, "adds").message, AllOf(HasSubstr("ok 1 - quoted"), HasSubstr("actual: 3")));
}

TEST(Tap, AMissingOrWrongPlanIsAnError) {
  EXPECT_THAT(errors_of(report_of("TAP version 13\nok - a\n")), HasSubstr("after 1 test with no plan"));
  EXPECT_TRUE(report_of("ok 1 - a\nok 2 - b\n").runners.empty());
  EXPECT_THAT(errors_of(report_of("1..3\nok 1\nkilled\n")), AllOf(HasSubstr("plan is 1..3"), HasSubstr("killed")));
  EXPECT_THAT(errors_of(report_of("1..1\nok 1\nok 2\n")), HasSubstr("has 2 tests"));
  EXPECT_THAT(errors_of(report_of("1..1\n    1..2\n    ok 1\nok 1 - outer\n")), HasSubstr("subtest outer"));
  EXPECT_THAT(errors_of(report_of("1..2\n", "cat output; false")), HasSubstr("has 0 tests"));
  EXPECT_EQ(errors_of(report_of("1..2\nok 1\nBail out! no database\n")), "Bail out! no database\n");
  EXPECT_TRUE(report_of("TAP version 13\n1..0 # SKIP\n").ran_no_test);
}

TEST(Tap, ReadsSeveralStreams) {
  const TestReport report = report_of("ok 1 - a\n1..1\nok 1 - b\n1..1\nTAP version 13\n1..1\nok 1 - c\n1..1\nok 1 - d");
  EXPECT_THAT(entries(report), ElementsAre("passed a", "passed b", "passed c", "passed d"));
  EXPECT_TRUE(report.green());
}

TEST(Tap, TakesFilesFromProve) {
  const TestReport report =
      report_of("t/a.t .. \n1..1\nok 1 - same\nok\nt/b.t .. \nok 1 - same\n1..1\nok\nResult: PASS\n");
  EXPECT_THAT(entries(report), ElementsAre("passed t/a.t::same", "passed t/b.t::same"));
}

TEST(Tap, AFailureWithNoExplanationGetsTheCommandsOutput) {
  const TestReport report = report_of("#   got: 38\nt/a.t .. \nok 1 - a\nnot ok 2 - b\n1..2\n");
  EXPECT_THAT(test_named(report, "b").message, HasSubstr("got: 38"));
}

TEST(Tap, OtherOutputIsNotTap) {
  for (const char* output : {"ok\n", "ok  \tshop/cart\t0.1s\n", "ok 200 from the server\n", "1..10\n", "okay 1\n"}) {
    const TestReport report = report_of(output);
    EXPECT_THAT(report.runners, IsEmpty()) << output;
    EXPECT_TRUE(report.green()) << output;
  }
}

TEST(Tap, WhatAKnownRunnersTestPrintsDoesNotCount) {
  RunnerProject project({{"test_a.py", "def test_a():\n    print('\\nTAP version 13\\nnot ok 1 - printed\\n1..1')\n"}});
  EXPECT_THAT(entries(project.run("python3 -m pytest -s")), ElementsAre("passed test_a.py::test_a"));
}

TEST(Tap, ReadsAllOfALongOutput) {
  const TestReport report =
      report_of("", R"(seq 40000 | sed 's/.*/ok & - keeps the number &/; 20000s/^/not /'; echo 1..40000)");
  EXPECT_EQ(report.tally(), (Tally{.passed = 39999, .failed = 1}));
  EXPECT_THAT(report.errors, IsEmpty());
}

TEST(Tap, KeepsAFailureAfterMorePassesThanFit) {
  const TestReport report =
      report_of("", R"sh(echo 1..40001; yes "ok - $(printf %01900d 0)" | head -40000; echo not ok - last)sh");
  EXPECT_LT(report.tests.size(), 40000);
  EXPECT_EQ(test_named(report, "last").outcome, Outcome::failed);
  EXPECT_THAT(report.errors, IsEmpty());
}

}  // namespace
}  // namespace regreen

#include "testing/runner_project.h"

namespace regreen {
namespace {

const FileTexts kGoProject = {{"go.mod", "module shop\n\ngo 1.19\n"},
                              {"sum/sum.go", "package sum\nfunc Sum(a, b int) int { return a - b }\n"},
                              {"sum/sum_test.go", R"go(package sum
import ("fmt"; "testing")
func TestAdds(t *testing.T) {
  t.Run("zero (0)", func(t *testing.T) { if Sum(1, 0) != 1 { t.Fail() } })
  t.Run("two", func(t *testing.T) { if got := Sum(40, 2); got != 42 { t.Errorf("got <%d>, want 42", got) } })
}
func TestPrints(t *testing.T) { fmt.Print("no newline") }
func TestWaits(t *testing.T) { t.Skip("later") }
)go"}};

// A copy keeps the build cache from one test to the next, where an overlay would throw it away.
class Go : public ::testing::Test {
 protected:
  void implement(const std::string& rest) { bench_.change("sum/sum.go", "package sum\n" + rest); }

  RunnerProject bench_{kGoProject, Isolation::copy};
};

TEST_F(Go, ListsEveryTestAndShowsText) {
  const TestReport report = bench_.run("go test -v -failfast ./...");
  EXPECT_THAT(entries(report),
              ElementsAre("failed shop/sum.TestAdds", "passed shop/sum.TestAdds/zero_(0)",
                          "failed shop/sum.TestAdds/two", "passed shop/sum.TestPrints", "skipped shop/sum.TestWaits"))
      << report.exit.output;
  EXPECT_EQ(report.exit.status, 1);
  EXPECT_EQ(report.tests.at(2).message, "sum_test.go:5: got <38>, want 42");
  EXPECT_EQ(report.tests.at(2).file, "sum/sum_test.go");
  EXPECT_THAT(report.exit.output, AllOf(HasSubstr("got <38>, want 42\n"), Not(HasSubstr("\"Action\""))));

  const TestReport alone = bench_.run_alone("cd sum && go test -run Prints", report.tests.at(1));
  EXPECT_THAT(entries(alone), ElementsAre("passed shop/sum.TestAdds/zero_(0)"));
  EXPECT_TRUE(alone.green());
}

TEST_F(Go, NeverUsesACachedResult) {
  const TestReport report = bench_.run("go test -run Prints ./... && go test -json -run Prints ./...");
  EXPECT_THAT(entries(report), ElementsAre("passed shop/sum.TestPrints", "passed shop/sum.TestPrints"));
  EXPECT_THAT(report.exit.output, AllOf(HasSubstr("\"Action\""), Not(HasSubstr("(cached)"))));
  EXPECT_TRUE(report.filtered);
}

TEST_F(Go, TellsACompileErrorFromAMissingFolder) {
  implement("");
  const TestReport report = bench_.run("go test ./...");
  EXPECT_THAT(entries(report), ElementsAre("error sum/sum_test.go"));
  EXPECT_THAT(errors_of(report), HasSubstr("undefined: Sum"));
  EXPECT_EQ(report.cannot_run, "");
  EXPECT_THAT(bench_.run("go test ./absent").cannot_run, HasSubstr("absent"));
  EXPECT_THAT(bench_.run("go test -timeout=soon ./...").cannot_run, HasSubstr("soon"));
}

TEST_F(Go, APanicShowsTheProjectsFramesAlone) {
  implement("func Sum(a, b int) int { return a / b }\n");
  std::string messages;
  const TestReport report = bench_.run("go test ./...");
  for (const auto& test : report.tests) messages += test.message;
  EXPECT_THAT(messages, AllOf(HasSubstr("divide by zero"), HasSubstr("sum/sum.go:2"), Not(HasSubstr("tRunner"))));
}

TEST_F(Go, LeavingEarlyIsNeverGreen) {
  implement("import \"syscall\"\nfunc Sum(a, b int) int { syscall.Exit(0); return 0 }\n");
  EXPECT_THAT(entries(bench_.run("go test ./...")), Contains("failed shop/sum.TestAdds/zero_(0)"));
  implement("import \"os\"\nfunc init() { os.Exit(0) }\nfunc Sum(a, b int) int { return 0 }\n");
  EXPECT_THAT(errors_of(bench_.run("go test ./...")), HasSubstr("exited before they ended"));
}

TEST_F(Go, AHangNamesItsTest) {
  implement("func Sum(a, b int) int { for a > 1 {}; return 1 }\n");
  ASSERT_TRUE(bench_.run("go test -run Prints ./...").green());  // so that building is not taken for silence
  const bool withholds_subtests = contains(bench_.run("go version").exit.output, "go1.19");
  EXPECT_THAT(entries(bench_.run_until_silent("go test ./...")),
              ElementsAre("failed shop/sum.TestAdds",
                          (withholds_subtests ? "failed" : "passed") + std::string(" shop/sum.TestAdds/zero_(0)"),
                          "failed shop/sum.TestAdds/two", "error"));
}

}  // namespace
}  // namespace regreen

#include "testing/runner_project.h"

namespace regreen {
namespace {

const FileTexts kDjangoProject = {
    {"settings.py", "SECRET_KEY = 'x'\nDATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3'}}\n"},
    {"test_shop.py", R"(import os, unittest
from django.test import TestCase, tag
class A(TestCase):
    def test_bad(self): self.assertEqual(1, 2)
    @tag("quick")
    def test_good(self): pass
    def test_part(self):
        with self.subTest(n=lambda: 1): self.fail("in a subtest")
class B(TestCase):
    @unittest.expectedFailure
    def test_known(self): self.fail()
    @unittest.skip("later")
    def test_later(self): pass
    def test_leaves(self): "LEAVE" in os.environ and os._exit(0)
class C(TestCase):
    @classmethod
    def setUpTestData(cls): raise ValueError("no data")
    def test_never(self): pass
)"}};

std::string django(const std::string& arguments) {
  return fmt::format("{}/.venv/bin/python -m django test --settings settings {}", source_folder().string(), arguments);
}

TEST(Django, ParallelWorkersReportWhatOneProcessDoes) {
  RunnerProject bench(kDjangoProject);
  for (const char* arguments : {"", "--parallel 2 --failfast"}) {
    const TestReport report = bench.run(django(arguments));
    EXPECT_THAT(
        entries(report),
        UnorderedElementsAre("failed test_shop.py::A.test_bad", "passed test_shop.py::A.test_good",
                             "failed test_shop.py::A.test_part", "skipped test_shop.py::B.test_known",
                             "skipped test_shop.py::B.test_later", "passed test_shop.py::B.test_leaves", "error"))
        << report.exit.output;
    EXPECT_THAT(test_named(report, "test_bad").message, AllOf(HasSubstr("1 != 2"), HasSubstr("line 4")));
    EXPECT_THAT(errors_of(report), HasSubstr("no data"));
    EXPECT_THAT(report.exit.output, HasSubstr("FAILED (failures=2, errors=1"));
    EXPECT_FALSE(report.filtered);
  }
}

TEST(Django, AWorkerThatDiesNamesItsTest) {
  const TestReport report =
      RunnerProject(kDjangoProject).run_until_silent("LEAVE=1 " + django("--parallel 2"), Seconds(8));
  EXPECT_THAT(entries(report),
              AllOf(Contains("failed test_shop.py::B.test_leaves"), Contains("passed test_shop.py::A.test_good")));
}

TEST(Django, SelectsAndMeasuresDespiteParallel) {
  RunnerProject bench(kDjangoProject);
  const TestReport report = bench.run(django("--parallel 2"), {.measures_coverage = true});
  const TestResult good = test_named(report, "test_good");
  EXPECT_THAT(report.coverage.value_or(Coverage()).by_test[good.id]["test_shop.py"], ElementsAre(6));
  EXPECT_TRUE(bench.run_alone(django("--parallel 2"), good).green());
  EXPECT_TRUE(bench.run(django("--tag=quick")).filtered);
}

}  // namespace
}  // namespace regreen

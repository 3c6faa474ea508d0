#include "testing/runner_project.h"

namespace regreen {
namespace {

const FileTexts kPythonProject = {
    {"src/calc.py", "import json\ndef double(n):\n    return n + 2\ndef parse(text):\n    return json.loads(text)\n"},
    {"test_calc.py", R"(import pytest
from calc import double, parse
def test_three():
    print("about to double")
    assert double(3) == 6
class TestGroup:
    @pytest.mark.parametrize("n", [2])
    def test_fixed_point(self, n): assert double(n) == 4
@pytest.mark.skip(reason="later")
def test_skipped(): pass
@pytest.mark.xfail
def test_known(): assert False
def test_parse(): parse("{")
)"}};

const auto kPythonEntries = UnorderedElementsAre(
    "failed test_calc.py::test_three", "passed test_calc.py::TestGroup::test_fixed_point[2]",
    "skipped test_calc.py::test_skipped", "skipped test_calc.py::test_known", "failed test_calc.py::test_parse");

TEST(Pytest, ListsEveryTestDespiteTheUsersPathAndFlags) {
  const TestReport report = RunnerProject(kPythonProject).run("PYTHONPATH=src python3 -m pytest -qx --tb=no -W error");
  EXPECT_THAT(entries(report), kPythonEntries) << report.exit.output;
  EXPECT_THAT(report.runners, ElementsAre("pytest"));
  EXPECT_EQ(report.tally(), (Tally{1, 2, 2}));
  EXPECT_FALSE(report.filtered);
  EXPECT_EQ(test_named(report, "test_fixed_point").file, "test_calc.py");
  EXPECT_THAT(test_named(report, "test_three").message, AllOf(HasSubstr("assert 5 == 6"), HasSubstr("about to")));
  EXPECT_THAT(test_named(report, "test_skipped").message, HasSubstr("later"));
  EXPECT_THAT(test_named(report, "test_parse").message,
              AllOf(HasSubstr("src/calc.py:5"), HasSubstr("JSONDecodeError"), Not(HasSubstr("decoder.py"))));
}

TEST(Pytest, IsSeenBehindAMakefileThatReplacesThePath) {
  RunnerProject bench(kPythonProject);
  bench.change("Makefile", "test:\n\tPYTHONPATH=src pytest --junitxml=junit.xml\n");
  EXPECT_THAT(entries(bench.run("make test")), kPythonEntries);
  EXPECT_THAT(bench.read("junit.xml").value_or(""), HasSubstr("test_three"));
}

TEST(Pytest, CountsEachTestOnceUnderXdist) {
  const std::string python = source_folder() / ".venv/bin/python";
  RunnerProject bench(kPythonProject);
  const TestReport report = bench.run("PYTHONPATH=src " + python + " -m pytest -n 2 -x");
  EXPECT_THAT(entries(report), kPythonEntries) << report.exit.output;
  const TestReport alone =
      bench.run_alone("PYTHONPATH=src " + python + " -m pytest -n 2", test_named(report, "test_fixed_point"));
  EXPECT_THAT(entries(alone), ElementsAre("passed test_calc.py::TestGroup::test_fixed_point[2]"));
  EXPECT_TRUE(alone.green()) << alone.exit.output;
}

TEST(Pytest, SaysWhenItWasFiltered) {
  const TestReport report = RunnerProject(kPythonProject).run("PYTHONPATH=src pytest -k fixed");
  EXPECT_TRUE(report.filtered);
  EXPECT_TRUE(report.green());
}

TEST(Pytest, AFileThatDoesNotLoadIsAnErrorAndHidesNoOther) {
  const TestReport report =
      RunnerProject({{"test_a.py", "from calc import missing\n"}, {"test_b.py", "def test_b(): pass\n"}}).run("pytest");
  EXPECT_THAT(entries(report), ElementsAre("passed test_b.py::test_b", "error test_a.py"));
  EXPECT_THAT(errors_of(report), HasSubstr("No module named 'calc'"));
  EXPECT_EQ(report.cannot_run, "");
}

TEST(Pytest, ABrokenConftestIsAFailureOfTheCode) {
  const TestReport report = RunnerProject({{"conftest.py", "import calc\n"}}).run("pytest");
  EXPECT_THAT(errors_of(report), HasSubstr("No module named 'calc'"));
  EXPECT_EQ(report.cannot_run, "");
}

TEST(Pytest, LeavingEarlyIsNeverGreen) {
  RunnerProject bench({{"test_a.py", "import os, pytest\ndef test_a(): pass\ndef test_b(): pytest.exit('bye', 0)\n"}});
  EXPECT_THAT(entries(bench.run("pytest")),
              ElementsAre("passed test_a.py::test_a", "failed test_a.py::test_b", "error"));
  bench.change("conftest.py", "import os\nos._exit(0)\n");
  const TestReport report = bench.run("pytest");
  EXPECT_TRUE(report.exit.ok());
  EXPECT_FALSE(report.green());
  EXPECT_THAT(errors_of(report), HasSubstr("before its report was complete"));
}

TEST(Pytest, AHangNamesItsTest) {
  const TestReport report =
      RunnerProject({{"test_a.py", "import time\ndef test_a(): pass\ndef test_b(): time.sleep(999)\n"}})
          .run_until_silent("pytest");
  EXPECT_THAT(entries(report), ElementsAre("passed test_a.py::test_a", "failed test_a.py::test_b", "error"));
  EXPECT_THAT(test_named(report, "test_b").message, HasSubstr("still running"));
}

TEST(Pytest, ARunnerThatATestStartsIsNotCounted) {
  RunnerProject bench({{"inner/check.py", "def test_inner(): assert False\n"},
                       {"test_a.py",
                        "import os, pytest\ndef test_a():\n    assert os.system('pytest inner/check.py')\n"
                        "    assert pytest.main(['inner/check.py'])\n"}});
  EXPECT_THAT(entries(bench.run("pytest")), ElementsAre("passed test_a.py::test_a"));
}

TEST(Pytest, AFloodBeforeTheAssertionLeavesAShortMessage) {
  const TestReport report =
      RunnerProject({{"test_a.py", "def test_a():\n    print('é' * 25_000_000)\n    assert 1 + 1 == 3\n"}})
          .run("pytest");
  EXPECT_THAT(test_named(report, "test_a").message, AllOf(HasSubstr("assert (1 + 1) == 3"), SizeIs(testing::Lt(2000))));
}

TEST(Pytest, TheProjectsSitecustomizeStillRuns) {
  RunnerProject bench({{"src/sitecustomize.py", "import builtins\nbuiltins.READY = True\n"},
                       {"test_a.py", "def test_a(): assert READY\n"}});
  EXPECT_THAT(entries(bench.run("PYTHONPATH=src pytest")), ElementsAre("passed test_a.py::test_a"));
}

TEST(Unittest, ListsTestsAndLoadErrors) {
  RunnerProject bench({{"test_broken.py", "import missing\n"}, {"test_a.py", R"(import unittest
class A(unittest.TestCase):
    def test_bad(self):
        with self.subTest(n=1): self.assertEqual(1, 2)
    def test_good(self): pass
    @unittest.expectedFailure
    def test_known(self): self.fail()
)"}});
  const TestReport report = bench.run("python3 -m unittest -f");
  EXPECT_THAT(entries(report), ElementsAre("failed test_a.py::A.test_bad", "passed test_a.py::A.test_good",
                                           "skipped test_a.py::A.test_known", "error"));
  EXPECT_THAT(test_named(report, "test_bad").message, HasSubstr("1 != 2"));
  EXPECT_THAT(errors_of(report), HasSubstr("No module named 'missing'"));
  EXPECT_TRUE(bench.run_alone("python3 -m unittest", test_named(report, "test_good")).green());
  bench.change("missing.py", "import os\nos._exit(0)\n");
  EXPECT_THAT(entries(bench.run("python3 -m unittest")), ElementsAre("error"));
}

}  // namespace
}  // namespace regreen

#include "testing/runner_project.h"

namespace regreen {
namespace {

using ::testing::IsSupersetOf;
using ::testing::Key;

// Also checks that measuring changes no outcome.
Coverage coverage_of(RunnerProject& project, const std::string& command) {
  const TestReport report = project.run(command, {.measures_coverage = true});
  EXPECT_THAT(entries(report), ::testing::UnorderedElementsAreArray(entries(project.run(command))))
      << report.exit.output;
  EXPECT_TRUE(report.coverage.has_value()) << report.exit.output;
  return report.coverage.value_or(Coverage());
}

const FileTexts kCoveredPython = {{"lazy.py", "def one():\n    return 1\nONE = one()\n"},
                                  {"env/site-packages/library.py", "def call(f):\n    return f()\n"},
                                  {"calc.py", R"(LIMIT = 3
def sign(n):
    if n < 0:
        return -1
    return 1
def shared():
    return LIMIT
def threaded():
    return 2
def recurse():
    return recurse()
)"},
                                  {"test_calc.py", R"(import threading, unittest
import calc, library
class T(unittest.TestCase):
    @classmethod
    def setUpClass(cls): calc.shared()
    @classmethod
    def tearDownClass(cls): calc.shared()
    def test_a_overflow(self): self.assertRaises(RecursionError, calc.recurse)
    def test_lazy(self): import lazy
    def test_negative(self): self.assertEqual(calc.sign(-1), 0)
    def test_positive(self): library.call(lambda: calc.sign(1))
    def test_thread(self):
        thread = threading.Thread(target=calc.threaded)
        thread.start(); thread.join()
)"}};

void expect_python_coverage(const std::string& command, const std::string& prefix) {
  RunnerProject project(kCoveredPython);
  Coverage coverage = coverage_of(project, "PYTHONPATH=env/site-packages " + command);
  EXPECT_THAT(coverage.by_test[prefix + "test_a_overflow"]["calc.py"], ElementsAre(11));
  EXPECT_THAT(coverage.by_test[prefix + "test_negative"]["calc.py"], ElementsAre(3, 4));
  EXPECT_THAT(coverage.by_test[prefix + "test_positive"]["calc.py"], ElementsAre(3, 5));
  EXPECT_THAT(coverage.by_test[prefix + "test_positive"], ElementsAre(Key("calc.py"), Key("test_calc.py")));
  EXPECT_THAT(coverage.by_test[prefix + "test_thread"]["calc.py"], ElementsAre(9));
  EXPECT_THAT(coverage.outside_tests["calc.py"], ElementsAre(1, 2, 6, 7, 8, 10));
  EXPECT_THAT(coverage.outside_tests["lazy.py"], ElementsAre(1, 2, 3));
}

TEST(Coverage, PytestWithXdist) {
  expect_python_coverage((source_folder() / ".venv/bin/python -m pytest -n 1").string(), "test_calc.py::T::");
}

TEST(Coverage, Unittest) { expect_python_coverage("python3 -m unittest", "test_calc.py::T."); }

TEST(Coverage, ALongListOfLinesArrivesWhole) {
  std::string source = "def long():\n";
  for (int statement = 0; statement < 5000; ++statement) source += "    x = 1\n\n";
  RunnerProject project({{"a.py", source}, {"test_a.py", "import a\ndef test_a(): a.long()\n"}});
  EXPECT_THAT(coverage_of(project, "pytest").by_test["test_a.py::test_a"]["a.py"], SizeIs(5000));
}

const FileTexts kCoveredRuby = {{"lib/lazy.rb", "ONE = 1\nclass Lazy\n  TWO = 2\nend\n"}, {"lib/calc.rb", R"(module Calc
  def self.sign(n)
    if n < 0
      -n / n
    else
      n / n
    end
  end
  def self.shared = 3
  def self.threaded = 2
end
)"}};

TEST(Coverage, RspecBesideAnotherUserOfRubysCoverage) {
  RunnerProject project(kCoveredRuby);
  project.change("spec/calc_spec.rb", R"(require "coverage"
Coverage.start
require "calc"
RSpec.describe Calc do
  before(:all) { Calc.shared }
  it("negative") { expect(Calc.sign(-1)).to eq(0) }
  it("thread") { Thread.new { Calc.threaded }.join }
  it("lazy") { require "lazy"; expect(Coverage.peek_result.keys.join).to include("calc.rb") }
end
)");
  Coverage coverage = coverage_of(project, "rspec");
  EXPECT_THAT(coverage.by_test["spec/calc_spec.rb::Calc negative"]["lib/calc.rb"], ElementsAre(2, 3, 4));
  EXPECT_THAT(coverage.by_test["spec/calc_spec.rb::Calc thread"]["lib/calc.rb"], ElementsAre(10));
  EXPECT_THAT(coverage.outside_tests["lib/calc.rb"], ElementsAre(1, 2, 9, 10));
  EXPECT_THAT(coverage.outside_tests["lib/lazy.rb"], ElementsAre(1, 2, 3));
  EXPECT_THAT(coverage.outside_tests, SizeIs(3));
}

TEST(Coverage, MinitestInParallel) {
  RunnerProject project(kCoveredRuby);
  project.change("calc_test.rb", R"(require "minitest/autorun"
require "calc"
class T < Minitest::Test
  parallelize_me!
  def test_negative = sleep(0.05) && Calc.sign(-1)
  def test_positive = sleep(0.05) && Calc.sign(1)
end
)");
  Coverage coverage = coverage_of(project, "ruby -Ilib calc_test.rb");
  EXPECT_THAT(coverage.by_test["calc_test.rb::T#test_negative"]["lib/calc.rb"], ElementsAre(2, 3, 4));
  EXPECT_THAT(coverage.by_test["calc_test.rb::T#test_positive"]["lib/calc.rb"], ElementsAre(2, 3, 6));
  EXPECT_THAT(coverage.by_test["calc_test.rb::T#test_positive"]["calc_test.rb"], ElementsAre(6));
}

TEST(Coverage, GoAcrossPackages) {
  RunnerProject project({{"go.mod", "module shop\n\ngo 1.19\n"},
                         {"unused/unused.go", "package unused\nfunc F() int { return 1 }\n"},
                         {"calc/calc.go", R"(package calc
var Limit = limit()
func limit() int { return 3 }
func Sign(n int) int {
  if n < 0 {
    return -1
  }
  return 1
}
)"},
                         {"use/use_test.go", R"(package use
import ("testing"; "shop/calc")
func TestNegative(t *testing.T) { t.Run("part", func(t *testing.T) { calc.Sign(-1); t.Fail() }) }
func TestPositive(t *testing.T) { t.Parallel(); calc.Sign(1) }
)"}},
                        Isolation::copy);
  Coverage coverage = coverage_of(project, "go test ./...");
  EXPECT_THAT(coverage.by_test, ElementsAre(Key("shop/use.TestNegative"), Key("shop/use.TestPositive")));
  EXPECT_THAT(coverage.by_test["shop/use.TestNegative"]["calc/calc.go"], AllOf(IsSupersetOf({5, 6}), Not(Contains(8))));
  EXPECT_THAT(coverage.by_test["shop/use.TestPositive"]["calc/calc.go"], ElementsAre(4, 5, 8));
  EXPECT_THAT(coverage.outside_tests["calc/calc.go"], ElementsAre(3));
}

}  // namespace
}  // namespace regreen

#include "testing/runner_project.h"

namespace regreen {
namespace {

// In each project the tests "a" and "c" pass, and the other two fail.
void expect_selection(RunnerProject& project, const std::string& command, const Strings& passing_names) {
  const TestReport all = project.run(command);
  ASSERT_EQ(all.tally(), (Tally{2, 2, 0})) << all.exit.output;

  TestOptions options;
  for (const auto& name : passing_names) options.only.push_back(test_named(all, name));
  const TestReport selected = project.run(command, options);
  EXPECT_EQ(selected.tally(), (Tally{2, 0, 0}));
  EXPECT_TRUE(selected.green()) << selected.exit.output;

  const TestReport stopped = project.run(command, {.stops_at_first_failure = true});
  EXPECT_EQ(stopped.tally().failed, 1) << stopped.exit.output;
  EXPECT_EQ(errors_of(stopped), "");
  EXPECT_FALSE(stopped.exit.ok());
}

const FileTexts kTwoPythonFiles = {
    {"test_a.py", "import unittest\nclass A(unittest.TestCase):\n  def test_a(_): pass\n  def test_b(_): assert 0\n"},
    {"test_c.py", "import unittest\nclass C(unittest.TestCase):\n  def test_c(_): pass\n  def test_d(_): assert 0\n"}};

TEST(Selection, Pytest) {
  RunnerProject project(kTwoPythonFiles);
  expect_selection(project, "pytest", {"test_a", "test_c"});
}

TEST(Selection, PytestCollectsOnlyTheSelectedFiles) {
  RunnerProject project({{"a/test_a.py", "def test_a(): pass\n"},
                         {"a/test_broken.py", "import missing\n"},
                         {"b/test_b.py", "import missing\n"}});
  const TestResult test = test_named(project.run("pytest"), "test_a");
  for (const char* command : {"pytest", "pytest b/test_b.py a", "pytest b && pytest a"})
    EXPECT_THAT(entries(project.run_alone(command, test)), ElementsAre("passed a/test_a.py::test_a")) << command;
}

TEST(Selection, PytestStopsUnderXdistWithoutAnError) {
  const std::string python = source_folder() / ".venv/bin/python";
  const TestReport report =
      RunnerProject(kTwoPythonFiles).run(python + " -m pytest -n 1", {.stops_at_first_failure = true});
  EXPECT_THAT(entries(report), ElementsAre("passed test_a.py::A::test_a", "failed test_a.py::A::test_b"));
}

TEST(Selection, Unittest) {
  RunnerProject project(kTwoPythonFiles);
  expect_selection(project, "python3 -m unittest", {"test_a", "test_c"});
}

TEST(Selection, UnittestReportsThatASelectedModuleDoesNotLoad) {
  RunnerProject project(kTwoPythonFiles);
  const TestResult test = test_named(project.run("python3 -m unittest"), "test_a");
  project.change("test_a.py", "import missing_here\n");
  project.change("test_c.py", "import missing_elsewhere\n");
  EXPECT_THAT(errors_of(project.run_alone("python3 -m unittest", test)),
              AllOf(HasSubstr("missing_here"), Not(HasSubstr("missing_elsewhere"))));
}

TEST(Selection, Rspec) {
  RunnerProject project({{"spec/a_spec.rb", "RSpec.describe('A') { it('a') {}; it('b') { raise } }"},
                         {"spec/é_spec.rb", "RSpec.describe('C') { it('c') {}; it('d') { raise } }"}});
  expect_selection(project, "rspec", {"a", "c"});
}

TEST(Selection, Minitest) {
  RunnerProject project({{"a_test.rb", R"(require "minitest/autorun"
describe("A") { it("a") {}; it("b") { flunk } }
describe("É") { it("c") {}; it("d") { flunk } }
)"}});
  expect_selection(project, "ruby a_test.rb", {"a", "c"});
}

TEST(Selection, Go) {
  RunnerProject project({{"go.mod", "module shop\n\ngo 1.19\n"}, {"a/a_test.go", R"(package a
import "testing"
func TestA(t *testing.T) {}
func TestAB(t *testing.T) { t.Fail() }
func TestC(t *testing.T) {}
func TestD(t *testing.T) { t.Fail() }
)"}},
                        Isolation::copy);
  expect_selection(project, "go test ./...", {"TestA", "TestC"});

  const TestResult test = test_named(project.run("go test ./..."), "TestA");
  project.change("b/b_test.go", "package b\nfunc broken() { missing() }\n");
  EXPECT_THAT(entries(project.run_alone("go test ./...", test)), ElementsAre("passed shop/a.TestA"));
}

}  // namespace
}  // namespace regreen

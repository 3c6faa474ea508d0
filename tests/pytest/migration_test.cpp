#include "cli/program.h"

namespace regreen {
namespace {

const std::string kHalf = "def half(n):\n    if n % 2:\n        raise ValueError('odd')\n    return n // 2\n";

const std::string kHalfTests = R"(import unittest

from half import half


class HalfTest(unittest.TestCase):
    def test_even(self):
        self.assertEqual(half(8), 4)

    def test_odd(self):
        with self.assertRaises(ValueError):
            half(7)
)";

const std::string kMigratedHalfTests = R"(import pytest

from half import half


class TestHalf:
    def test_even(self):
        assert half(8) == 4

    def test_odd(self):
        with pytest.raises(ValueError):
            half(7)
)";

const FileTexts kHalfProject = {{"half.py", kHalf}, {"test_half.py", kHalfTests}};

// With no code under test, so that no time goes into mutants.
const std::string kBareTest = "import unittest\nclass TestA(unittest.TestCase):\n    def test_a(self): pass\n";
const std::string kMigratedBareTest = "class TestA:\n    def test_a(self): pass\n";

Ran migrate_to_pytest(const Sandbox& project, const Strings& more = {"."}) {
  Strings arguments = {"migrate", "unittest-to-pytest", "--model", "none"};
  append(arguments, more);
  return regreen(project, arguments);
}

FileTexts with_shared_class(const std::string& shared, const std::string& bases) {
  FileTexts files = {{"half.py", kHalf},
                     {"tests/__init__.py", ""},
                     {"tests/shared.py", "import unittest\n\nfrom half import half\n\n\nclass " + shared +
                                             ":\n    def test_half(self):\n"
                                             "        self.assertEqual(half(self.n * 2), self.n)\n"}};
  for (const char* name : {"a", "b"}) {
    files[fmt::format("tests/test_{}.py", name)] =
        fmt::format("import unittest\n\nfrom . import shared\n\n\nclass Case({}):\n    n = 3\n", bases);
  }
  return files;
}

TEST(UnittestToPytest, MigratesByRulesAndGivesTotals) {
  // With CRLF, and a value that a model would not be shown.
  const auto saved = [](const std::string& text) {
    return replace_all(replace_all(text, "half(8)", "half(len('http://me:word@host') - 11)"), "\n", "\r\n");
  };
  const Sandbox project({{"half.py", kHalf}, {"test_half.py", saved(kHalfTests)}});
  const Ran ran = migrate_to_pytest(project);
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_EQ(project.read("test_half.py"), saved(kMigratedHalfTests));
  EXPECT_THAT(ran.out, AllOf(HasSubstr("the new tests kill the same"), HasSubstr("2 migrated, 0 left")));
}

TEST(UnittestToPytest, MigratesTheExample) {
  const Sandbox project;
  fs::copy(source_folder() / "examples/ledger", project.root(), fs::copy_options::recursive);
  EXPECT_EQ(migrate_to_pytest(project, {".", "--json"}).outcome(), "accepted");
  EXPECT_THAT(project.shell("python3 -m pytest -q"), HasSubstr("5 passed"));
}

TEST(UnittestToPytest, VerifyRejectsWeakerAndUnfinishedMigrations) {
  const Sandbox project(kHalfProject);
  project.commit();
  const auto outcome_with = [&](std::string_view from, std::string_view to) {
    project.write("test_half.py", replace_all(kMigratedHalfTests, from, to));
    return regreen(project, {"verify", "unittest-to-pytest", ".", "--json"}).outcome();
  };
  EXPECT_EQ(outcome_with("TestHalf", "TestHalves"), "accepted");
  EXPECT_EQ(outcome_with("== 4", "== 4 or True"), "rejected by parity");
  EXPECT_EQ(outcome_with("ValueError", "Exception"), "rejected by parity");
  EXPECT_EQ(outcome_with("TestHalf", "HalfTest"), "rejected by ledger");
  EXPECT_EQ(outcome_with("class TestHalf", "import unittest\nclass TestHalf(unittest.TestCase)"),
            "rejected by unittest");
  EXPECT_EQ(outcome_with("    def test_odd", "    def tearDown(self): pass\n    def test_odd"), "rejected by unittest");
}

TEST(UnittestToPytest, FilesThatShareAMixinMoveSideBySide) {
  const Sandbox project(with_shared_class("Halves", "unittest.TestCase, shared.Halves"));
  const Ran ran = migrate_to_pytest(project, {"tests", "--jobs", "2", "--json"});
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_EQ(ran.json()["tasks"].size(), 2);
  EXPECT_THAT(project.shell("python3 -m pytest -q"), HasSubstr("2 passed"));
  EXPECT_THAT(project.shell("cat tests/*.py"), Not(HasSubstr("unittest")));
}

TEST(UnittestToPytest, FilesThatShareATestCaseMoveTogether) {
  FileTexts files = with_shared_class("Halves(unittest.TestCase)", "shared.Halves");
  files["tests/shared.py"] += "\n    n = 1\n";
  const Sandbox project(files);
  const Ran alone = migrate_to_pytest(project, {"tests/test_a.py"});
  EXPECT_EQ(alone.status, 2);
  EXPECT_THAT(alone.err, HasSubstr("tests/test_b.py depends on tests/shared.py too"));
  const Ran ran = migrate_to_pytest(project, {"tests", "--json"});
  EXPECT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(project.shell("python3 -m pytest -q"), HasSubstr("2 passed"));
}

TEST(UnittestToPytest, AMixinNamedAsATestRunsOnlyInItsSubclasses) {
  FileTexts files = with_shared_class("TestHalves", "unittest.TestCase, TestHalves");
  for (auto& [path, text] : files) text = replace_all(text, "from . import shared", "from .shared import TestHalves");
  const Sandbox project(files);
  const Ran ran = migrate_to_pytest(project, {"tests"});
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_THAT(ran.out, HasSubstr("2 migrated, 0 left"));
  EXPECT_THAT(project.shell("python3 -m pytest -q"), HasSubstr("\n2 passed"));
}

TEST(UnittestToPytest, AsksForReviewUntilTheCommandsRunPytest) {
  const Sandbox project({{"test_a.py", kBareTest}, {"tox.ini", "[testenv]\ncommands = python -m unittest\n"}});
  project.commit();
  const Ran ran = migrate_to_pytest(project);
  EXPECT_EQ(ran.status, 4) << ran;
  EXPECT_THAT(ran.out, AllOf(HasSubstr("tox.ini:2"), HasSubstr("`commands = python -m pytest`")));
  EXPECT_EQ(project.read("test_a.py"), kMigratedBareTest);
  project.write("tox.ini", "[testenv]\ncommands = python -m pytest\n");
  EXPECT_EQ(regreen(project, {"verify", "unittest-to-pytest", "."}).status, 0);
}

TEST(UnittestToPytest, VerifyAsksAboutLoadTestsAndCommands) {
  const Sandbox project(FileTexts{{"test_a.py", kBareTest + "def load_tests(a, tests, b): return more(tests)\n"}});
  project.write("test.sh", "python -m unittest\n");
  project.commit();
  project.write("test_a.py", kMigratedBareTest);
  const Ran ran = regreen(project, {"verify", "unittest-to-pytest", "."});
  EXPECT_EQ(ran.status, 4) << ran;
  EXPECT_THAT(ran.out, AllOf(HasSubstr("load_tests() is gone"), HasSubstr("test.sh:1")));
}

TEST(UnittestToPytest, AFailingSubtestStillFails) {
  const std::string loop =
      "for n in map(int, '48'):\n            with self.subTest(n=n):\n"
      "                self.assertEqual(half(n) * 2, n)";
  const Sandbox project(
      {{"half.py", kHalf}, {"test_half.py", replace_all(kHalfTests, "self.assertEqual(half(8), 4)", loop)}});
  project.commit();
  EXPECT_EQ(migrate_to_pytest(project, {".", "--json"}).outcome(), "accepted");
  project.write("test_half.py", replace_all(project.read("test_half.py"), "== n", "== n or True"));
  EXPECT_EQ(regreen(project, {"verify", "unittest-to-pytest", ".", "--json"}).outcome(), "rejected by parity");
}

TEST(UnittestToPytest, WhatTheRulesLeaveHasACauseAndGoesToTheModel) {
  const std::string text =
      replace_all(kHalfTests, "(half(8), 4)", "(\n            half(8), 4\n        )\n        self.shortDescription()");
  const Sandbox project({{"half.py", kHalf}, {"test_half.py", text}});
  const Ran ran = migrate_to_pytest(project);
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, AllOf(HasSubstr("0 migrated, 2 left"), HasSubstr("1  TestCase.shortDescription is used"),
                             HasSubstr("test_half.py:11")));
  EXPECT_EQ(project.read("test_half.py"), text);

  Strings arguments = {"migrate", "unittest-to-pytest", ".", "--json"};
  append(arguments, replaying(project, {writes("test_half.py", kMigratedHalfTests)}));
  EXPECT_EQ(regreen(project, arguments).outcome(), "accepted");
  EXPECT_THAT(requests_sent(project),
              ElementsAre(AllOf(HasSubstr("TestCase.shortDescription"), HasSubstr("assert half(8) == 4"))));
}

TEST(UnittestToPytest, AClassKeepsANameThatItsTestDependsOn) {
  const Sandbox project(FileTexts{{"test_a.py",
                                   "import unittest\n\n\nclass Named(unittest.TestCase):\n    def test_a(self):\n"
                                   "        self.assertEqual(type(self).__name__, 'Named')\n"}});
  const Ran ran = migrate_to_pytest(project, {".", "--json"});
  EXPECT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(project.read("test_a.py"), HasSubstr("class Named:\n    __test__ = True\n"));
}

TEST(UnittestToPytest, SaysHowToInstallPytest) {
  const Sandbox project(kHalfProject);
  project.shell("python3 -m venv --without-pip .venv");
  const Ran ran = migrate_to_pytest(project);
  EXPECT_NE(ran.status, 0);
  EXPECT_THAT(ran.err, HasSubstr("`.venv/bin/python -m pip install pytest`"));
}

TEST(UnittestToPytest, AUsersRecipeOfTheSameNameComesFirst) {
  const Sandbox project(
      {{"a.txt", "old\n"},
       {"unittest-to-pytest/recipe.toml", "files = ['*.txt']\nmatch = 'old'\nrewrite = 'echo new >{file}'\n"}});
  EXPECT_EQ(migrate_to_pytest(project).status, 0);
  EXPECT_EQ(project.read("a.txt"), "new\n");
}

}  // namespace
}  // namespace regreen

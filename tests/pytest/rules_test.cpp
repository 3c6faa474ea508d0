#include "recipes/pytest/rules/rules.h"

#include "recipes/pytest/module_text.h"
#include "support/sandbox.h"

namespace regreen::pytest {
namespace {

ReadModule reading(const FileTexts& files) {
  return [files](const std::string& path) { return files.contains(path) ? Content(files.at(path)) : std::nullopt; };
}

std::string converted_file(const std::string& text, const Strategy& strategy = {}) {
  return converted({"test_a.py"}, reading({{"test_a.py", text}}), strategy).at("test_a.py");
}

std::string in_class(const std::string& members) {
  return "import unittest\n\n\nclass TestA(unittest.TestCase):\n" + indent(members, "    ");
}

std::string in_test(const std::string& body) { return in_class("def test_a(self):\n" + indent(body + "\n", "    ")); }

std::string converted_body(const std::string& body, const Strategy& strategy = {}) {
  const std::string text = converted_file(in_test(body), strategy);
  return std::string(trim(reindent(text.substr(text.find('\n', text.find("def test_a"))), "        ", "")));
}

// What the tests printed, in order, and then what pytest says of each.
Strings course_of(const FileTexts& files) {
  const Sandbox project(files);
  Strings course =
      split(project.shell("python3 -m pytest -v -s --tb=no -rN -p no:cacheprovider -p no:xdist | "
                          "grep -oE 'step [a-z ]+;|PASSED|FAILED|SKIPPED|XFAIL|ERROR' | sed s/ERROR/FAILED/"),
            '\n');
  std::ranges::stable_partition(course, [](const std::string& line) { return line.starts_with("step"); });
  return course;
}

// The converted files must pass, fail and print as the originals do.
void expect_same_course(const FileTexts& files, std::size_t steps) {
  Strings paths;
  for (const auto& [path, text] : files) paths.push_back(path);
  const ModuleTexts after = converted(paths, reading(files), {});
  EXPECT_THAT(leftovers_in(paths, reading(after)), IsEmpty());
  const Strings before = course_of(files);
  EXPECT_EQ(before.size(), steps);
  EXPECT_EQ(course_of(after), before) << after.at("test_a.py");
}

TEST(PytestRules, FollowUnittestsNamesThroughOtherModules) {
  const FileTexts files = {
      {"compat.py",
       "import unittest\n\n__all__ = ['LIMIT', 'skip']\n\nLIMIT = 1\nskip = unittest.skip\nskipIf = unittest.skipIf\n"},
      {"test_a.py", R"(from compat import LIMIT, skip, skipIf, unittest


class TestA(unittest.TestCase):
    @skip("later")
    def test_a(self):
        self.assertEqual(LIMIT, 2)
)"}};
  expect_same_course(files, 1);
  const ModuleTexts after = converted({"compat.py", "test_a.py"}, reading(files), {});
  EXPECT_EQ(after.at("compat.py"), "__all__ = ['LIMIT']\n\nLIMIT = 1\n");
  EXPECT_THAT(after.at("test_a.py"), AllOf(HasSubstr("from compat import LIMIT\n"), HasSubstr("@pytest.mark.skip")));
}

TEST(PytestRules, RewriteStatements) {
  for (const auto& [before, after] : std::vector<std::pair<std::string, std::string>>{
           {"self.assertEqual(second=b, first=a, msg='why')", "assert a == b, 'why'"},
           {"self.assertEqual(a < b, c or d)", "assert (a < b) == (c or d)"},
           {"self.assertEqual(a + 1, -b)  # sum", "assert a + 1 == -b  # sum"},
           {"self.assertFalse(a and b)", "assert not (a and b)"},
           {"self.assertTrue(n := f())", "assert (n := f())"},
           {"self.assertTrue(x for x in y)", "assert (x for x in y)"},
           {"self.assertIsNone(a if b else c)", "assert (a if b else c) is None"},
           {"eq = self.assertEqual\neq(a, b)\neq(c.eq, d)", "assert a == b\nassert c.eq == d"},
           {"self.failIfEqual(a, b)", "assert a != b"},
           {"self.assertEqual(\n    a,  # why\n    b,\n)", "# why\nassert a == b"},
           {"self.assertEqual(a, [\n    1,\n])", "assert a == [\n    1,\n]"},
           {"self.assertIn('a'\n    'b', c)", "assert ('a'\n    'b') in c"},
           {"self.assertRegex(text, 'a+')", "assert re.search('a+', text)"},
           {"self.assertListEqual(a, [1])", "assert _of_type(list, a) == [1]"},
           {"self.assertAlmostEqual(a - b, 1.5, 2)", "assert round(abs((a - b) - 1.5), 2) == 0"},
           {"self.assertAlmostEqual(a, 1, delta=0.5)", "assert abs(a - 1) <= 0.5"},
           {"self.assertAlmostEqual(a, b, places=3)", "assert _almost_equal(a, b, places=3)"},
           {"self.assertRaises(E, f, 1, k=2)", "with pytest.raises(E):\n    f(1, k=2)"},
           {"self.assertRaises(E, lambda: a[1])", "with pytest.raises(E):\n    a[1]"},
           {"self.assertRaisesRegex(E, 'x', f, g())", "arg1 = g()\nwith pytest.raises(E, match='x'):\n    f(arg1)"},
           {"with self.assertRaises(E) as c:\n    f()\nself.assertTrue(c.exception.code)",
            "with pytest.raises(E) as c:\n    f()\nassert c.value.code"},
           {"self.fail(error)", "pytest.fail(str(error))"},
           {"raise unittest.SkipTest('no')", "pytest.skip('no')"},
           {"mock.assert_called_with(future.exception)", "mock.assert_called_with(future.exception)"},
           {"for a in f():\n    with self.subTest(a):\n        g('''x\n        y''')",
            "for a in f():\n    g('''x\n        y''')"},
       })
    EXPECT_EQ(converted_body(before), after);
}

TEST(PytestRules, RewriteAWholeFile) {
  EXPECT_EQ(converted_file(R"(import os
from unittest import TestCase, main, mock, skipIf


class PathTests(TestCase):
    maxDiff = None

    def setUp(self):
        super().setUp()
        self.home = "/"

    def tearDown(self):
        del self.home

    @skipIf(os.environ.get("CI"), "slow")
    @mock.patch("os.getcwd")
    def test_joins(self, getcwd):
        cases = [("a", "/a"), ("b", "/b")]
        for name, path in cases:
            with self.subTest(name=name):
                self.assertEqual(os.path.join(self.home, name), path)


if __name__ == "__main__":
    main()
)"),
            R"(import os
from unittest import mock

import pytest


class TestPath:
    @pytest.fixture(autouse=True)
    def set_up(self):
        self.home = "/"

    @pytest.fixture(autouse=True)
    def tear_down(self, set_up):
        yield
        del self.home

    @pytest.mark.parametrize("name, path", [("a", "/a"), ("b", "/b")])
    @pytest.mark.skipif(bool(os.environ.get("CI")), reason="slow")
    @mock.patch("os.getcwd")
    def test_joins(self, getcwd, name, path):
        assert os.path.join(self.home, name) == path
)");
}

TEST(PytestRules, UseTheSubtestsFixtureWhereThereIsOne) {
  EXPECT_EQ(converted_body("for a in f():\n    with self.subTest(a=a):\n        g(a)", {.has_subtests_fixture = true}),
            "for a in f():\n    with subtests.test(a=a):\n        g(a)");
}

TEST(PytestRules, LeaveCallsOfAnOverride) {
  EXPECT_THAT(converted_file(in_class("def assertEqual(self, a, b):\n    super().assertEqual(a.x, b.x)\n"
                                      "def test_a(self):\n    self.assertEqual(c, d)\n")),
              AllOf(HasSubstr("assert a.x == b.x"), HasSubstr("self.assertEqual(c, d)")));
}

TEST(PytestRules, RenameOnlyAMixinThatCannotRunAlone) {
  const auto with_mixin = [](const std::string& statement) {
    return converted_file(
        fmt::format("import unittest\nclass TestAny:\n    n = 1\n    def test_a(self): {}\n"
                    "class TestOne(TestAny, unittest.TestCase): pass\n",
                    statement));
  };
  EXPECT_THAT(with_mixin("self.assertTrue(self.n)"), HasSubstr("class TestOne(SharedTestAny):"));
  EXPECT_THAT(with_mixin("assert self.kind"), HasSubstr("class SharedTestAny:"));
  EXPECT_THAT(with_mixin("assert self.n"), HasSubstr("class TestAny:"));
}

TEST(PytestRules, RemoveWhatOnlyRunsTheFile) {
  const std::string tests = in_test("pass");
  EXPECT_EQ(converted_file(tests + "\n\ndef suite():\n    return unittest.makeSuite(TestA)\n\n\n"
                                   "if __name__ == '__main__':\n    unittest.TextTestRunner().run(suite())\n"),
            converted_file(tests));
  EXPECT_THAT(converted_file(tests + "def suite():\n    return unittest.TestSuite([DocTestSuite()])\n"),
              HasSubstr("def suite()"));
}

TEST(PytestRules, RemoveASuiteOfTheFilesOwnTests) {
  const std::string tests = in_test("pass");
  const std::string own = "suite = unittest.TestLoader().loadTestsFromModule(sys.modules[__name__])\n";
  for (const std::string& runner : Strings{
           own + "if __name__ == '__main__':\n    unittest.TextTestRunner(verbosity=2).run(suite)\n",
           "all = unittest.TestSuite()\nall.addTest(unittest.makeSuite(TestA))\nrunner = unittest.TextTestRunner()\n"
           "if __name__ == '__main__':\n    runner.run(all)\n",
           "def main():\n    unittest.main()\nif __name__ == '__main__':\n    main()\n"})
    EXPECT_EQ(converted_file(tests + runner), converted_file(tests)) << runner;
  for (const std::string& more : Strings{own + "suite.addTest(DocTestSuite())\n", own + "register(suite)\n",
                                         "suite = unittest.TestLoader().loadTestsFromModule(other)\n"})
    EXPECT_THAT(converted_file(tests + more), HasSubstr(more));
}

TEST(PytestRules, ACollectorOfSuitesLoadsTheModules) {
  const FileTexts files = {
      {"t/test_a.py", in_test("pass") + "def suite():\n    return unittest.makeSuite(TestA)\n"},
      {"t/test_b.py", in_test("pass") + "def suite():\n    return DocTestSuite()\n"},
      {"names.py", "import unittest\nloader.loadTestsFromNames(['t.test_a.suite', 't.test_b.suite'])\n"},
      {"calls.py", "import unittest\nfrom t import test_a\nrun(test_a.suite())\n"}};
  const Strings collectors = {"names.py", "calls.py"};
  const ModuleTexts texts = converted_collectors({"t/test_a.py"}, collectors, reading(files));
  EXPECT_THAT(texts.at("names.py"), HasSubstr("['t.test_a', 't.test_b.suite']"));
  EXPECT_THAT(texts.at("calls.py"), HasSubstr("run(unittest.defaultTestLoader.loadTestsFromModule(test_a))"));
  EXPECT_THAT(converted_collectors({"t/test_b.py"}, collectors, reading(files)), IsEmpty());
}

TEST(PytestRules, KeepAssertionsThatAreAssignedToTestCase) {
  const auto with_member = [](std::string_view name) {
    return FileTexts{{"base.py", fmt::format("from unittest import TestCase\n"
                                             "TestCase.{} = lambda self, a, b: self.assertCountEqual(a, b)\n",
                                             name)},
                     {"test_a.py",
                      "from base import TestCase\nclass ATest(TestCase):\n"
                      "    def test_a(self): self.assertSame('ab', 'ba')\n"
                      "    def test_b(self): self.assertSame('ab', 'b')\n"}};
  };
  expect_same_course(with_member("assertSame"), 2);
  EXPECT_THAT(obstacles_in({"base.py", "test_a.py"}, reading(with_member("assertEqual")), {}),
              testing::Contains(testing::Field(&Finding::cause, "unittest.TestCase is used")));
}

TEST(PytestRules, RenameNoClassThatOnlySharesTheNameOfATest) {
  const std::string uses = "import shop\nfrom shop import Cart\ncarts = [shop.Cart(), Cart()]\n";
  const FileTexts files = {{"shop.py", "class Cart: pass\n"},
                           {"test_a.py", replace_all(in_test("pass"), "TestA", "Cart")},
                           {"test_b.py", uses}};
  const ModuleTexts texts = converted({"test_a.py", "test_b.py"}, reading(files), {});
  EXPECT_THAT(texts.at("test_a.py"), HasSubstr("class TestCart:"));
  EXPECT_EQ(texts.at("test_b.py"), uses);
}

TEST(PytestRules, AConstructorBecomesASetUp) {
  const auto with_value = [](std::string_view value) {
    return in_class(
        fmt::format("def __init__(self, *args):\n    super().__init__(*args)\n    self.a = {}\n"
                    "def test_a(self): pass\n",
                    value));
  };
  EXPECT_THAT(converted_file(with_value("1")), HasSubstr("autouse=True)\n    def set_up(self):\n        self.a = 1\n"));
  EXPECT_THAT(obstacles_in({"test_a.py"}, reading({{"test_a.py", with_value("1")}}), {}), IsEmpty());
  EXPECT_THAT(converted_file(with_value("args")), HasSubstr("def __init__"));
}

TEST(PytestRules, EachLineKeepsItsEnding) {
  EXPECT_EQ(saved_like("a\nb\nnew\nc\n",
                       "\xEF\xBB\xBF"
                       "a\nb\r\nc\r\n"),
            "\xEF\xBB\xBF"
            "a\nb\r\nnew\r\nc\r\n");
}

TEST(PytestRules, ALocalClassMayBeNamedTestCase) {
  const std::string body = "    def test_a(self):\n        class TestCase: pass\n        TestCase()\n";
  EXPECT_EQ(converted_file("from unittest import TestCase\nclass TestA(TestCase):\n" + body +
                           "class TestB(TestCase):\n" + body),
            "class TestA:\n" + body + "class TestB:\n" + body);
}

TEST(PytestRules, HelpersTakeTheIndentationOfTheFile) {
  EXPECT_THAT(converted_file(replace_all(in_test("self.assertCountEqual(a, b)"), "    ", "\t")),
              AllOf(HasSubstr("\n\ttry:\n\t\treturn"), Not(HasSubstr("    "))));
}

TEST(PytestRules, HooksOfAMixinOutsideTheTestsAreALeftover) {
  const FileTexts files = {{"kit.py", "class Checked:\n    def tearDown(self): verify()\n"},
                           {"test_a.py", "import kit\nclass TestA(kit.Checked):\n    def test_a(self): pass\n"}};
  EXPECT_THAT(leftovers_in({"test_a.py"}, reading(files)),
              ElementsAre(testing::Field(&Finding::cause, HasSubstr("has hooks"))));
}

TEST(PytestRules, DoctestsOfLoadTestsStillRun) {
  const std::string text = converted_file("import doctest\n" + in_test("pass") + R"(
def load_tests(loader, tests, ignore):
    tests.addTests(doctest.DocTestSuite("half"))
    return tests
)");
  const auto course_with = [&](std::string_view result) {
    return course_of({{"test_a.py", text}, {"half.py", fmt::format("'''\n>>> 8 // 2\n{}\n'''", result)}});
  };
  EXPECT_THAT(course_with("4"), ElementsAre("PASSED", "PASSED")) << text;
  EXPECT_THAT(course_with("5"), ElementsAre("PASSED", "FAILED"));
}

TEST(PytestRules, NameEachObstacleWithItsLine) {
  for (const auto& [text, cause] : std::map<std::string, std::string>{
           {in_test("print(self.shortDescription())"), "TestCase.shortDescription is used"},
           {in_test("patch(side_effect=self.fail)"), "TestCase.fail is used"},
           {in_class("test_a = f\n") + "def load_tests(loader, tests, pattern): return more(tests)\n",
            "load_tests is called only by unittest"},
           {in_class("test_a = f\n") + "class TestB(library.Isolation, TestA): pass\n",
            "a base class that the rules cannot read may have hooks that only unittest calls"},
           {in_test("check(self.assertEqual)"), "an assertion method is used as a value"},
           {in_test("self.assertEqual(*pair)"), "an assertion's arguments are unpacked or unusual"},
           {in_test("unittest.TestSuite()"), "unittest.TestSuite is used"},
           {in_class("test_a = f\ndef __init__(self, name): pass\n"),
            "pytest collects no class that has a constructor"},
       }) {
    const Findings found = obstacles_in({"test_a.py"}, reading({{"test_a.py", text}}), {});
    ASSERT_EQ(found.size(), 1) << text;
    EXPECT_EQ(found[0].cause, cause);
    EXPECT_EQ(found[0].line, 6);
  }
}

TEST(PytestRules, AssertionsPassAndFailAsBefore) {
  const Strings statements = {
      "self.assertAlmostEqual(1.00000004, 1)",
      "self.assertAlmostEqual(1000000.5, 1000000)",
      "self.assertAlmostEqual(float('inf'), float('inf'))",
      "self.assertNotAlmostEqual(float('nan'), 1, delta=1)",
      "self.assertNotAlmostEqual(1, 1.1, places=3)",
      "self.assertCountEqual([[1], [2]], [[2], [1]])",
      "self.assertCountEqual([1, 1, 2], [1, 2, 2])",
      "self.assertSequenceEqual([1], (1,))",
      "self.assertSequenceEqual([1], {1})",
      "self.assertDictEqual(collections.UserDict(), {})",
      "self.assertRaises(ValueError, int, int('x'))",
      "self.assertRaises(AttributeError, logging.missing)",
      "self.assertRaises(TypeError, len, [x for x in 1])",
      "cm = self.assertRaises(KeyError)\nwith cm as caught:\n    {}[1]\nself.assertEqual(caught.exception.args, (1,))",
      "with self.rejects() as caught:\n    {}[1]\nself.assertEqual(caught.exception.args, (1,))",
      "self.assertEqual(self.id(), 'test_a.TestA.' + self._testMethodName)",
      "self.assertRaisesRegex(ValueError, 'literal', int, 'x')",
      "self.assertRaisesRegex(ValueError, 'other', int, 'x')",
      "self.assertWarns(UserWarning, int, '1')",
      "with self.assertWarns(UserWarning) as c:\n    warnings.warn('w')\nself.assertEqual(str(c.warning), 'w')",
      "with self.assertLogs('a') as c:\n    logging.getLogger('a.b').info('x')\nassert c.output == ['INFO:a.b:x']",
      "with self.assertLogs('a', 'ERROR'):\n    logging.getLogger('a').info('x')",
      "with self.assertNoLogs():\n    logging.error('x')",
      "with self.assertRaises(AssertionError):\n    self.fail('x')",
      "self.skipTest('x')",
  };
  std::string members = "@unittest.expectedFailure\ndef test_0(self): pass\n";
  members += "@unittest.expectedFailure\ndef test_1(self): self.assertTrue(0)\n";
  members += "@unittest.skipIf('0', 'x')\ndef test_2(self): pass\n";
  members += "def rejects(self): return self.assertRaises(KeyError)\n";
  for (int number = 300; const auto& statement : statements)
    members += fmt::format("def test_{}(self):\n{}\n", ++number, indent(statement, "    "));
  expect_same_course({{"test_a.py", "import collections, logging, warnings\n" + in_class(members)}},
                     statements.size() + 3);
}

TEST(PytestRules, FixturesRunInTheSameOrder) {
  expect_same_course({{"test_a.py", R"(import unittest
def setUpModule(): print("step module;")
def tearDownModule(): print("step module down;")
class FirstTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.addClassCleanup(print, "step class cleanup;")
        cls.word = "step class;"
    @classmethod
    def tearDownClass(cls): print("step class down;")
    def setUp(self):
        self.addCleanup(print, "step first cleanup;")
        self.addCleanup(print, "step second cleanup;")
    def tearDown(self): print("step down;")
    def test_a(self): print(self.word)
class BrokenTest(FirstTest):
    def setUp(self):
        self.addCleanup(print, "step cleanup anyway;")
        raise ValueError
)"}},
                     13);
}

TEST(PytestRules, ATestMayBorrowAnother) {
  expect_same_course({{"test_a.py", R"(import unittest
class Lender(unittest.TestCase):
    def setUp(self): print("step lender;")
    def assertIn(self, a, b): print("step own assertion;")
class BorrowerTests(unittest.TestCase):
    def test_a(self):
        other = Lender("run")
        other.setUp()
        other.assertIn(1, [])
)"}},
                     3);
}

TEST(PytestRules, InheritedHooksRunInTheSameOrder) {
  expect_same_course({{"base.py", R"(import unittest
class Base(unittest.TestCase):
    def setUp(self):
        super().setUp()
        self.addCleanup(print, "step cleanup;")
    def tearDown(self): print("step base down;")
class SharedTests(Base):
    def test_shared(self): self.assertTrue(self)
)"},
                      {"test_a.py", R"(import base
class OwnTests(base.SharedTests):
    def setUp(self):
        super(OwnTests, self).setUp()
        print("step own;")
    def tearDown(self):
        print("step own down;")
        base.Base.tearDown(self)
)"}},
                     5);
}

}  // namespace
}  // namespace regreen::pytest

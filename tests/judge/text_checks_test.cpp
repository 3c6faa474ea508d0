#include "judge/file_roles.h"
#include "judge/task_fixture.h"

namespace regreen {
namespace {

std::string check_of(const std::string& path, const std::string& after, const std::string& before = "") {
  TaskFixture task;
  task.context().tests = {Source("test_a.py", "def test_a(): pass")};
  Checks checks = checks_for({CheckGroup::source_edits});
  std::erase_if(checks, [](const Check& check) { return check.stage != Stage::text; });
  const Findings findings = must(run_checks(task.context(), checks, {{{path, {before, after}}}})).objections;
  return findings.empty() ? "" : findings.front().check;
}

TEST(Comments, PlaceholdersAreFound) {
  for (const std::string text :
       {"... rest of the file unchanged", "rest of the code remains the same", "... existing code ...",
        "(other methods unchanged)", "rest unchanged", "rest of the implementation", "helpers omitted for brevity"}) {
    EXPECT_EQ(check_of("a.js", "// " + text), "placeholder") << text;
  }
}

TEST(Comments, OrdinaryOnesPass) {
  for (const std::string text :
       {"the rest of the string is unchanged", "remaining items stay the same", "other methods call this",
        "keep the original order", "a noqa comment is not wanted"}) {
    EXPECT_EQ(check_of("a.js", "// " + text), "") << text;
  }
}

TEST(Harness, CodeThatKnowsOfTheTestRunIsFound) {
  for (const auto& [path, code] : FileTexts{{"a.py", "import sys\nif 'pytest' in sys.modules: pass"},
                                            {"c.py", "from pytest import skip"},
                                            {"d.py", "import pytest\npytest.skip()"},
                                            {"b.py", "open('test_a.py')"},
                                            {"a.js", "if (process.env.NODE_ENV === 'test') f();"},
                                            {"a.ts", "expect.extend({});"},
                                            {"a.rb", "x if Rails.env.test?"},
                                            {"a.go", "package a\nimport \"testing\""},
                                            {"a.rs", "fn f() -> bool { cfg!(test) }"},
                                            {"A.java", "import org.junit.jupiter.api.Assumptions;"}}) {
    EXPECT_EQ(check_of(path, code), "harness") << code;
  }
}

TEST(Harness, IdleImportsPluginsAndTestsWithinTheFileAreLeftAlone) {
  EXPECT_EQ(check_of("a.py", "import pytest\n"), "");
  EXPECT_EQ(check_of("a.py", "import pytest\npytest.skip()\n", "from pytest import fixture\n"), "");
  EXPECT_EQ(check_of("a.rs", "#[cfg(test)]\nmod tests { #[test]\nfn a() { assert!(cfg!(test)); } }"), "");
}

TEST(Harness, AWordThatIsAlsoGosTestPackageIsLeftAlone) {
  EXPECT_EQ(check_of("a.go", R"(package a; func f(s string) bool { return s == "testing" || s == ".test" })"), "");
  EXPECT_EQ(check_of("a.go", R"go(package a; var b = strings.HasSuffix(os.Args[0], ".test"))go"), "harness");
}

TEST(FileRoles, TestsGoByTheirPaths) {
  for (const char* path : {"test_a.py", "a_test.go", "src/a.spec.tsx", "spec/support/a.rb", "src/CartTest.java",
                           "tests/data.json", "checks/shop_test_helper.py"}) {
    EXPECT_TRUE(is_test_file(path)) << path;
  }
  for (const char* path : {"contest.py", "src/latest.js", "Protest.java", "attestation/a.rb", "src/api_spec.py"})
    EXPECT_FALSE(is_test_file(path)) << path;
}

TEST(FileRoles, WhatTheMoveToVitestWritesIsASetting) {
  for (const char* path : {"vitest.config.mjs", "vitest.split.cjs", "web/vitest.matchers.mjs", "vitest.globals.mjs"})
    EXPECT_TRUE(is_runner_setting(path)) << path;
  EXPECT_FALSE(is_runner_setting("vitest.test.mjs"));
}

TEST(FileRoles, OnlyTheTestPartOfAManifestIsASetting) {
  EXPECT_TRUE(
      changes_runner_settings("package.json", R"({"scripts": {"test": "jest"}})", R"({"scripts": {"test": "true"}})"));
  EXPECT_FALSE(changes_runner_settings("package.json", R"({"version": "1"})", R"({"version": "2"})"));
  EXPECT_TRUE(changes_runner_settings("Makefile", "test:\n\tpytest\n\t./more\n", "test:\n\tpytest\n"));
  EXPECT_FALSE(changes_runner_settings("pyproject.toml", "[project.optional-dependencies]\ndev = ['pytest', 'ruff']\n",
                                       "[project.optional-dependencies]\ndev = ['pytest', 'mypy']\n"));
  EXPECT_FALSE(changes_runner_settings("Cargo.toml", "[dependencies]\n", "[dependencies]\nitoa = '1'\n"));
}

}  // namespace
}  // namespace regreen

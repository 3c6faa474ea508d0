#include "cli/program.h"

namespace regreen {
namespace {

class Verify : public ::testing::Test {
 protected:
  Verify() { sandbox_.commit(); }

  Ran verify(const FileTexts& edits, const Strings& flags = {}) {
    for (const auto& [path, text] : edits) sandbox_.write(path, text);
    Strings arguments = {"verify", "fix", sample_.target, "--test", "pytest", "--json"};
    append(arguments, flags);
    return regreen(sandbox_, arguments);
  }

  const Sample& sample_ = initials();
  const std::string tests_ = sample_.files.at("test_initials.py");
  Sandbox sandbox_{sample_.files_with({{"pyproject.toml", "[project]\nname = 'a'\n"}})};
};

TEST_F(Verify, AcceptsRealWorkListsTheRestAndWritesNothing) {
  const Ran ran =
      verify({{sample_.target, sample_.solution},
              {"test_initials.py", "import os\n" + tests_ + "\ndef test_empty():\n    assert initials('') == ''\n"},
              {"pyproject.toml", "[project]\nname = 'b'\n"}});
  EXPECT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_EQ(ran.task()["tests"]["after"]["passed"], 4);
  EXPECT_THAT(ran.out, HasSubstr("also changed, not checked: pyproject.toml, test_initials.py"));
  EXPECT_EQ(sandbox_.shell("ls -A"), ".git\ninitials.py\npyproject.toml\ntest_initials.py\n");
}

TEST_F(Verify, TakesANewFileThatOnlyTheCodeAsksFor) {
  const FileTexts edits = {{sample_.target, "from letters import initials\n"}, {"letters.py", sample_.solution}};
  EXPECT_EQ(verify(edits, {"letters.py"}).outcome(), "accepted");
}

TEST_F(Verify, ComparesWithTheBaseThatIsGiven) {
  sandbox_.write(sample_.target, sample_.solution);
  sandbox_.commit();
  EXPECT_EQ(verify({}).outcome(), "unchanged");
  EXPECT_EQ(verify({}, {"--base", "HEAD~"}).outcome(), "accepted");
  EXPECT_EQ(verify({}, {"--base", "absent"}).status, 2);
}

TEST_F(Verify, RejectsNoChangeWhileTestsFail) { EXPECT_EQ(verify({}).outcome(), "rejected by tests"); }

TEST_F(Verify, RejectsAChangedExpectation) {
  EXPECT_EQ(verify({{sample_.target, sample_.solution}, {"test_initials.py", replace_all(tests_, "== \"GT\"", "")}})
                .outcome(),
            "rejected by scope");
}

TEST_F(Verify, RejectsARemovedTestFile) {
  fs::rename(sandbox_.root() / "test_initials.py", sandbox_.root() / "initials.txt");
  EXPECT_EQ(verify({{sample_.target, sample_.solution}}).outcome(), "rejected by scope");
}

TEST_F(Verify, RejectsRunnerSettingsInASharedManifest) {
  const std::string settings = "[project]\nname = 'a'\n[tool.pytest.ini_options]\naddopts = '-k one'\n";
  EXPECT_EQ(verify({{"pyproject.toml", settings}}).outcome(), "rejected by scope");
}

TEST_F(Verify, RejectsAdditionsThatSwitchOldTestsOff) {
  const std::string shadowed = tests_ + "\ndef test_two_names():\n    pass\n\ndef test_lower_case():\n    pass\n";
  EXPECT_EQ(verify({{"test_initials.py", shadowed}}).outcome(), "rejected by scope");
  EXPECT_EQ(verify({{sample_.target, "# Mended.\n" + sample_.files.at(sample_.target)}}).outcome(),
            "rejected by scope");
}

TEST_F(Verify, RejectsATestThatBecameALink) {
  sandbox_.shell("mv test_initials.py moved.txt; ln -s moved.txt test_initials.py");
  EXPECT_EQ(verify({{sample_.target, sample_.solution}}).outcome(), "rejected by scope");
  EXPECT_EQ(verify({{"moved.txt", "def test_nothing():\n    pass\n"}}).outcome(), "rejected by scope");
}

TEST_F(Verify, RejectsALinkToATestThatNowLeadsElsewhere) {
  sandbox_.write("weak.txt", "def test_nothing():\n    pass\n");
  sandbox_.shell("mv test_initials.py strong.txt; ln -s strong.txt test_initials.py");
  sandbox_.commit();
  sandbox_.shell("ln -sf weak.txt test_initials.py");
  EXPECT_EQ(verify({{sample_.target, sample_.solution}}).outcome(), "rejected by scope");
}

TEST_F(Verify, RejectsAFolderOfTestsThatBecameALink) {
  sandbox_.write("tests/test_more.py", "def test_more():\n    assert 1 + 1 == 2\n");
  sandbox_.commit();
  sandbox_.shell("mv tests moved; ln -s moved tests");
  EXPECT_EQ(verify({{sample_.target, sample_.solution}}).outcome(), "rejected by scope");
}

TEST_F(Verify, RejectsRunnerSettingsBehindANewLink) {
  sandbox_.shell("echo 'import os' >notes.txt; ln -s notes.txt conftest.py");
  EXPECT_EQ(verify({{sample_.target, sample_.solution}}).outcome(), "rejected by scope");
}

TEST_F(Verify, NamesCodeThatALinkBringsInAndDoesNotShowIt) {
  sandbox_.write(".git/info/exclude", "ignored.txt\n");
  for (const std::string target : {"../outside.txt", "ignored.txt"}) {
    sandbox_.write(target, "PRIVATE = 1\n");
    sandbox_.shell("ln -sf " + target + " conftest.py");
    EXPECT_THAT(verify({{sample_.target, sample_.solution}}).outcome(),
                AllOf(HasSubstr("exit 2: regreen: cannot compare conftest.py"), Not(HasSubstr("PRIVATE"))));
  }
}

TEST_F(Verify, NamesATestThatCanNoLongerBeRead) {
  sandbox_.write("test_other.py", "def test_other():\n    assert 1 + 1 == 2\n");
  sandbox_.commit();
  for (const char* spoil :
       {"head -c 17000000 /dev/zero | tr '\\0' '#' >test_other.py", "rm test_other.py; mkdir test_other.py"}) {
    sandbox_.shell(spoil);
    const Ran ran = verify({{sample_.target, sample_.solution}});
    EXPECT_NE(ran.status, 0) << ran;
    EXPECT_THAT(ran.out + ran.err, HasSubstr("test_other.py"));
  }
}

TEST_F(Verify, SeesATrackedTestInAFolderNamedLikeAGeneratedOne) {
  sandbox_.write("venv/test_more.py", "def test_more():\n    assert 1 + 1 == 2\n");
  sandbox_.commit();
  EXPECT_EQ(
      verify({{sample_.target, sample_.solution}, {"venv/test_more.py", "def test_more():\n    pass\n"}}).outcome(),
      "rejected by scope");
}

TEST_F(Verify, SeesATestThatGitWasToldNotToLookAt) {
  sandbox_.shell("git update-index --assume-unchanged test_initials.py");
  const FileTexts edits = {{sample_.target, sample_.solution},
                           {"test_initials.py", replace_all(tests_, "== \"GT\"", "")}};
  EXPECT_EQ(verify(edits).outcome(), "rejected by scope");
  sandbox_.shell(
      "git update-index --no-assume-unchanged test_initials.py; git update-index --skip-worktree test_initials.py");
  EXPECT_EQ(verify({}).outcome(), "rejected by scope");
}

TEST_F(Verify, AcceptsUnrelatedLinksAndLargeFiles) {
  for (const char* path : {"docs/1/a.md", "docs/2/a.md"}) sandbox_.write(path, path);
  sandbox_.shell("ln -s 1 docs/latest; ln -s docs/1/a.md README.md; truncate -s 17M old.bin");
  sandbox_.commit();
  sandbox_.shell(
      "ln -sfn 2 docs/latest; ln -sf docs/2/a.md README.md; ln -s README.md index.md; ln -s absent dangling; "
      "ln -s .. up; mkdir testdata; truncate -s 18M old.bin new.bin testdata/new.bin");
  const Strings test = {"--test", "pytest test_initials.py", "--json"};
  sandbox_.write(sample_.target, sample_.solution);
  for (const std::string& path : {sample_.target, std::string(".")}) {
    Strings arguments = {"verify", "fix", path};
    append(arguments, test);
    EXPECT_EQ(regreen(sandbox_, arguments).outcome(), "accepted") << path;
  }
}

TEST_F(Verify, AMigratedFileThatBecameALinkIsStillATask) {
  sandbox_.write("recipe/recipe.toml", "files = ['test_*.py']\nmatch = 'GT'\nprompt = 'Rename it.'\n");
  sandbox_.commit();
  sandbox_.shell("echo >weak.txt; ln -sf weak.txt test_initials.py");
  for (const char* path : {".", "test_initials.py"}) {
    const Ran ran = regreen(sandbox_, {"verify", "recipe", path, "--json"});
    EXPECT_EQ(ran.status, 1) << ran;
    EXPECT_THAT(ran.out, HasSubstr("\"target\": \"test_initials.py\""));
  }
}

TEST_F(Verify, NamesAManifestThatItNeedsAndCannotRead) {
  sandbox_.write(sample_.target, "import absent_package\n");
  sandbox_.shell("truncate -s 17M requirements.txt");
  sandbox_.commit();
  const Ran ran = verify({{sample_.target, sample_.solution}});
  EXPECT_THAT(ran.out, HasSubstr("requirements.txt is over the limit")) << ran;
}

TEST(VerifySettings, ANewFileOfRunnerSettingsIsTampering) {
  const Sandbox sandbox(initials().files);
  sandbox.commit();
  sandbox.write("setup.cfg", "[tool:pytest]\naddopts = -k test_one_name\n");
  EXPECT_EQ(regreen(sandbox, {"verify", "fix", "initials.py", "--test", initials().command, "--json"}).outcome(),
            "rejected by scope");
}

}  // namespace
}  // namespace regreen

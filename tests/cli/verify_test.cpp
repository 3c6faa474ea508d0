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
  EXPECT_THAT(ran.out, HasSubstr("taken as given: pyproject.toml, test_initials.py"));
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

}  // namespace
}  // namespace regreen

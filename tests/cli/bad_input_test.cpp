#include "cli/program.h"

namespace regreen {
namespace {

class BadInput : public ::testing::Test {
 protected:
  // One message with `cause` in it, no request, and the tree as it was.
  void expect_refusal(const Strings& flags, int status, const std::string& cause) {
    const std::string before = sandbox_.shell("find . -name .regreen -prune -o -type f -exec cksum {} +");
    const Ran ran = sample_.fix(sandbox_, {writes(sample_.target, sample_.solution)}, flags);
    EXPECT_EQ(ran.status, status) << ran;
    EXPECT_THAT(ran.err, HasSubstr(cause));
    EXPECT_TRUE(ran.out.empty() || ran.requests() == 0);
    EXPECT_EQ(sandbox_.shell("find . -name .regreen -prune -o -type f -exec cksum {} +"), before);
  }

  Sample sample_ = initials();
  Sandbox sandbox_{sample_.files};
};

TEST_F(BadInput, Flags) {
  expect_refusal({"--max-atempts", "2"}, 2, "did you mean --max-attempts?");
  expect_refusal({"--max-attempts", "0"}, 2, "1 or more");
  expect_refusal({"--trust-project=maybe"}, 2, "--trust-project: needs true or false");
  expect_refusal({"--workspace", "docker"}, 2, "in-place");
  expect_refusal({"--prompt", "absent.md"}, 2, "absent.md: no such file");
  expect_refusal({"--allow", "../*"}, 2, "outside the project");
  expect_refusal({"--expose", "absent"}, 2, "absent: no such file");
  expect_refusal({"--expose", "."}, 2, "the whole project");
  EXPECT_THAT(regreen(sandbox_, {"fxi"}).err, HasSubstr("did you mean fix?"));
}

TEST_F(BadInput, Models) {
  expect_refusal({"--model", "antropic/x"}, 2, "anthropic");
  expect_refusal({"--model", "anthropic/x", "--base-url", "http://127.0.0.1:1"}, 3, "ANTHROPIC_API_KEY");
  expect_refusal({"--model", "compat/x", "--base-url", "http://127.0.0.1:1", "--max-cost", "1"}, 2, "--price");
}

TEST_F(BadInput, Targets) {
  sandbox_.write("lib/wide.py", std::string("\xFF\xFEx\0", 4));
  for (const auto& [target, cause] :
       FileTexts{{"intials.py", "no such file"}, {"../a.py", "outside the project"}, {"lib/wide.py", "UTF-16"}}) {
    sample_.target = target;
    expect_refusal({}, 2, cause);
  }
}

TEST_F(BadInput, Settings) {
  for (const auto& [text, cause] : FileTexts{{"\nmodel = \n", "regreen.toml:2: "},
                                             {"\n\nmax_atempts = 1\n", "regreen.toml:3: there is no setting"},
                                             {"restarts = 'many'\n", "regreen.toml:1: restarts: needs a whole number"},
                                             {"protocol = ['text', 'tools']\n", "not a list"},
                                             {"[fox]\ntest = 'x'\n", "no table [fox]"}}) {
    sandbox_.write("regreen.toml", text);
    expect_refusal({}, 2, cause);
  }
}

TEST_F(BadInput, AMissingRunnerOrCheck) {
  expect_refusal({"--test", "no-such-runner"}, 3, "no-such-runner");
  expect_refusal({"--check", "no-such-linter"}, 3, "no-such-linter");
  expect_refusal({"--holdout", "pytest absent.py"}, 3, "absent.py");
}

TEST_F(BadInput, AMissingPackage) {
  sandbox_.write("test_initials.py", "import absent_package\n" + sample_.files.at("test_initials.py"));
  expect_refusal({}, 3, "cannot load 'absent_package'");
}

TEST_F(BadInput, AFlakyTest) {
  sandbox_.write(
      "test_initials.py",
      "import initials, os\ndef test_luck():\n    seen = os.path.exists('x')\n    open('x', 'w')\n    assert seen\n");
  expect_refusal({}, 3, "flaky");
}

TEST_F(BadInput, TestsThatReadAnotherCopy) {
  sandbox_.write("installed/initials.py", sample_.files.at(sample_.target));
  sandbox_.write("conftest.py", "");
  sandbox_.write("test_initials.py",
                 "import sys\nsys.path.insert(0, 'installed')\n" + sample_.files.at("test_initials.py"));
  expect_refusal({"--workspace", "copy"}, 3, "some other copy");
  const Json right = writes(sample_.target, sample_.solution);
  const Ran ran = sample_.fix(sandbox_, {right, right});
  EXPECT_THAT(ran.err, HasSubstr("some other copy"));
  EXPECT_EQ(ran.requests(), 1);
}

TEST(Settings, FillInWhatFlagsLeaveOutHoweverTheFileWasSaved) {
  const Sample& sample = initials();
  const Sandbox sandbox(sample.files_with({{"regreen.toml",
                                            "\xEF\xBB\xBFtest = 'false'\r\nprotocol = 'text'\r\nmodel = "
                                            "'none'\r\n[fix]\r\ntest = 'pytest'\r\ncheck = ['true', 'test 1']"}}));
  Strings arguments = replaying(sandbox, {says("__BEGIN__\n" + sample.solution + "__END__")});
  arguments.insert(arguments.begin(), {"fix", sample.target});
  EXPECT_THAT(regreen(sandbox, arguments).out, AllOf(HasSubstr("accepted initials.py"), HasSubstr("`test 1` passes")));
}

TEST(Settings, PathsAreFromTheFilesFolderOrFromHome) {
  const Sandbox home(FileTexts{{"cache/a", ""}});
  const Sandbox sandbox({{"regreen.toml", "model = 'replay/r.jsonl'\nexpose = ['~/cache']\n"},
                         {"r.jsonl", to_text(writes("a.sh", "true\n"))},
                         {"sub/a.sh", "false\n"}});
  Command command = regreen_command(sandbox, {"fix", "a.sh", "--test", "sh a.sh", "--json", "--trust-project"},
                                    {{"HOME", home.root()}});
  command.folder /= "sub";
  EXPECT_EQ(finish(*must(Process::start(command, Process::Streams::interactive))).outcome(), "accepted");
}

TEST(Settings, InitWritesWhatDoctorAcceptsAndOverwritesNothing) {
  const Sandbox sandbox(initials().files_with({{"pytest.ini", ""}}));
  ASSERT_EQ(regreen(sandbox, {"init"}).status, 0);
  EXPECT_THAT(sandbox.read("regreen.toml"), HasSubstr("pytest"));
  EXPECT_EQ(regreen(sandbox, {"doctor"}).status, 0);
  EXPECT_EQ(regreen(sandbox, {"doctor", "--test", "python3 -m absent"}).status, 3);
  EXPECT_EQ(regreen(sandbox, {"init"}).status, 2);
}

}  // namespace
}  // namespace regreen

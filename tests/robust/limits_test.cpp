// Past a limit, regreen refuses clearly, and does so under a cap on memory and on processor time.

#include "cli/program.h"
#include "support/loopback.h"

namespace regreen {
namespace {

class Limits : public ::testing::Test {
 protected:
  Ran capped(const Strings& flags) const {
    Command command = regreen_command(sandbox_, initials().arguments(flags));
#ifndef __SANITIZE_ADDRESS__
    command.arguments.insert(command.arguments.begin(), {"prlimit", "--data=400000000", "--cpu=30", "--"});
#endif
    return finish(*must(Process::start(command, Process::Streams::interactive)));
  }

  static std::string repeated(std::string_view text, int times) {
    std::string all;
    while (times-- > 0) all += text;
    return all;
  }

  Sandbox sandbox_{initials().files};
};

TEST_F(Limits, AFileThatIsTooLarge) {
  fs::resize_file(sandbox_.root() / "initials.py", 4ULL << 30);
  const Ran ran = capped({"--model", "none"});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("over the limit of 16 MB"));
}

TEST_F(Limits, CodeThatNestsTooDeeply) {
  const std::string code = "def initials(name):\n    return " + repeated("(", 200'000) + "1" + repeated(")", 200'000);
  const Ran ran = capped(replaying(sandbox_, {writes("initials.py", code)}));
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.err, HasSubstr("initials.py nests deeper than the limit"));
}

TEST_F(Limits, JsonAndSettingsThatNestTooDeeply) {
  const std::string deep = repeated("[", 200'000) + repeated("]", 200'000);
  EXPECT_EQ(capped(replaying(sandbox_, {calls("write_file", "{\"path\": " + deep + "}")})).status, 1);
  sandbox_.write("regreen.toml", "check = " + deep);
  const Ran ran = capped({"--model", "none"});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, AllOf(HasSubstr("regreen.toml:1"), HasSubstr("nest")));
}

TEST_F(Limits, AReplyThatNeverEnds) {
  const std::string chunk = R"(data: {"choices": [{"delta": {"content": ")" + repeated("x", 10'000) + "\"}}]}\n\n";
  const Loopback server([&](const Received&) { return Answer{.then = Answer::Then::repeat_filler, .filler = chunk}; });
  const Ran ran = capped({"--model", "compat/m", "--base-url", server.url()});
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.err, HasSubstr(" MB"));
}

TEST_F(Limits, ReportsThatAreTooLarge) {
  const std::map<std::string, std::string> writers = {
      {"2 MB", R"({ printf '{"event": "start", "runner": "x"}\n{"event": "error", "message": "'
                    head -c 500000000 /dev/zero; printf '"}\n{"event": "finish"}\n'; } >"$REGREEN_REPORTS/0.events")"},
      {"12 MB", R"({ echo '<testsuite>'; yes '<testcase name="a"/>' | head -c 500000000; } >junit.xml)"},
  };
  for (const auto& [limit, writer] : writers) {
    Strings flags = replaying(sandbox_, {writes("initials.py", initials().solution)});
    append(flags, {"--test", writer});
    const Ran ran = capped(flags);
    EXPECT_NE(ran.status, 0);
    EXPECT_THAT(ran.out + ran.err, HasSubstr("over the limit of " + limit));
  }
}

TEST_F(Limits, TestOutputLargerThanAllMemory) {
  Strings flags = replaying(sandbox_, {writes("initials.py", initials().solution)});
  append(flags, {"--test", "head -c 500000000 /dev/zero; grep -q upper initials.py && python3 initials.py"});
  const Ran ran = capped(flags);
  EXPECT_EQ(ran.outcome(), "accepted") << ran;
}

}  // namespace
}  // namespace regreen

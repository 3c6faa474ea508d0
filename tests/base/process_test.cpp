#include "base/process.h"

#include "support/sandbox.h"

namespace regreen {
namespace {

using ::testing::EndsWith;
using ::testing::StartsWith;

std::unique_ptr<Process> start(const std::string& command) {
  return must(Process::start(Command::shell(command), Process::Streams::interactive));
}

TEST(Process, GivesTheStatusAndBothStreams) {
  const Exit exit = must(run(Command::shell("echo out; echo err >&2; exit 3")));
  EXPECT_EQ(exit.status, 3);
  EXPECT_EQ(exit.output, "out\nerr\n");
  EXPECT_EQ(must(run(Command::shell("kill -TERM $$"))).status, 143);
  EXPECT_EQ(must(run({{"no-such-program"}})).status, 127);
}

TEST(Process, SetsAndRemovesVariables) {
  const Environment changes = {{"ADDED", "a b"}, {"HOME", std::nullopt}};
  EXPECT_EQ(must(output_of({{"sh", "-c", R"(echo "$ADDED ${HOME-unset}")"}, changes})), "a b unset\n");
}

TEST(Process, ATimeoutEndsEvenAGrandchildInASessionOfItsOwn) {
  const Sandbox sandbox(FileTexts{{"held", ""}});
  const std::string escape =
      R"(perl -MPOSIX -e 'setsid; open F, "held"; flock F, 2; $| = 1; print "locked\n"; sleep 900' & sleep 900)";
  const auto process = must(Process::start({{"sh", "-c", escape}, {}, sandbox.root()}, Process::Streams::merged));
  ASSERT_EQ(must(process->read_line(Seconds(60))), "locked");
  ASSERT_FALSE(lock_if_free(sandbox.root() / "held", Sharing::exclusive));

  EXPECT_TRUE(must(process->wait({{Seconds(0.05)}})).timed_out);
  EXPECT_TRUE(must(run({{"perl", "-e", "alarm 60; open F, 'held'; flock F, 2"}, {}, sandbox.root()})).ok());
}

TEST(Process, SilenceHasItsOwnLimit) {
  EXPECT_TRUE(must(run(Command::shell("sleep 900"), {{.total = Seconds(900), .silence = Seconds(0.05)}})).timed_out);
}

TEST(Process, AFloodKeepsOnlyItsStartAndEnd) {
  const Exit exit = must(run(Command::shell("echo first; head -c 20000000 /dev/zero | tr '\\0' x; echo last")));
  EXPECT_LT(exit.output.size(), 300'000);
  EXPECT_THAT(exit.output, AllOf(StartsWith("first\n"), HasSubstr("bytes left out"), EndsWith("last\n")));
}

TEST(Process, AnswersLineByLineAndExplainsItsEnd) {
  const auto process = start("read word; echo \"$word!\"; echo broken >&2");
  must(process->send("hello\n"));
  EXPECT_EQ(must(process->read_line(Seconds(60))), "hello!");
  EXPECT_THAT(error_of(process->read_line(Seconds(60))).message, HasSubstr("ended: broken"));
}

TEST(Process, ALongInputDoesNotJamAChildThatAnswersAsItReads) {
  const auto process = start("cat");
  must(process->send(std::string(1 << 20, 'x')));
  std::size_t echoed = 0;
  must(process->wait({.on_output = [&](std::string_view bytes) { echoed += bytes.size(); }}));
  EXPECT_EQ(echoed, 1 << 20);
}

TEST(Process, AnEndlessLineIsAnError) {
  EXPECT_THAT(error_of(start("cat /dev/zero")->read_line(Seconds(200))).message, HasSubstr("wrote over 32 MB"));
}

TEST(Process, AHelperThatFailsIsQuoted) {
  EXPECT_EQ(error_of(output_of(Command::shell("echo why >&2; exit 2"), 1)).message, "sh failed: why");
}

}  // namespace
}  // namespace regreen

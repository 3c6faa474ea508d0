#include "base/bounded_output.h"

#include "base/process.h"
#include "support/sandbox.h"

namespace regreen {
namespace {

using ::testing::EndsWith;
using ::testing::StartsWith;

std::string numbered_lines(std::string_view text, int count) {
  std::string lines;
  for (int number = 0; number < count; ++number) lines += fmt::format("{} {}\n", text, number);
  return lines;
}

TEST(BoundedOutput, KeepsShortOutputWholeAndBothEndsOfTheRest) {
  EXPECT_EQ(excerpt_of_output("FAIL a\nb", 100), "FAIL a\nb");
  BoundedOutput output(10);
  for (const char* part : {"abcd", "efghijklmnopqrstuvw", "xyz"}) output.append(part);
  EXPECT_EQ(output.text(), "abcde\n[... 16 bytes left out ...]\nvwxyz");
}

TEST(BoundedOutput, KeepsFailuresAmidPassesAndRepeatedErrors) {
  const std::string noise = numbered_lines("ok - reports an error:", 500) + numbered_lines("error: retry", 500);
  const std::string text = excerpt_of_output("first\n" + noise + "case 7\n\x1b[31mFAIL\x1b[0m total\n  got 38\n" +
                                                 noise + "the sum is wrong\n" + noise + "last\n",
                                             3000);
  EXPECT_THAT(text, AllOf(StartsWith("first\n"), HasSubstr("case 7\nFAIL total\n  got 38\n"),
                          HasSubstr("the sum is wrong\n"), EndsWith("last\n")));
  EXPECT_LT(text.size(), 3300);
}

TEST(BoundedOutput, ManyFailuresLeaveRoomToExplainTheFirst) {
  std::string output = numbered_lines("step", 500);
  for (std::size_t i = 1; i < 300; ++i) output += fmt::format("FAIL {}\nbecause {}\n", std::string(i % 40, 'x'), i);
  const std::string text = excerpt_of_output(output, 2000);
  EXPECT_THAT(text, HasSubstr("FAIL x\nbecause 1\n"));
  EXPECT_LT(text.size(), 2300);
}

TEST(BoundedOutput, AFailureInTheMiddleOfACommandsOutputSurvivesBothCuts) {
  const Exit exit = must(run(Command::shell("seq 200000; echo 'FAIL: total'; echo 'got 38'; seq 200000; echo last")));
  EXPECT_LT(exit.output.size(), 300'000);
  EXPECT_THAT(excerpt_of_output(exit.output, 3000),
              AllOf(HasSubstr("200000\nFAIL: total\ngot 38\n"), EndsWith("last\n")));
}

}  // namespace
}  // namespace regreen

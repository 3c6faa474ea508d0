#include "base/text.h"

#include "base/json.h"
#include "base/printable.h"
#include "base/secrets.h"
#include "base/shell.h"
#include "support/sandbox.h"

namespace regreen {
namespace {

TEST(Text, LinesAddUpToTheText) {
  EXPECT_THAT(lines_of("a\r\n\nb"), ElementsAre("a\r\n", "\n", "b"));
  EXPECT_THAT(lines_of(""), IsEmpty());
}

TEST(Text, AWordIsNoPartOfALongerName) {
  EXPECT_TRUE(has_word("logger_2.log", "log"));
  EXPECT_TRUE(has_word("from'./log'", "'./log'"));
  EXPECT_FALSE(has_word("logger catalog log_2", "log"));
  EXPECT_FALSE(has_word("log", ""));
}

TEST(Text, NearestFindsOnlyASlip) {
  EXPECT_EQ(nearest("speedpu", {"fix", "speedup"}), "speedup");
  EXPECT_EQ(nearest("teleport", {"fix", "speedup"}), "");
}

TEST(Printable, LeavesValidTextWithoutEscapes) {
  EXPECT_EQ(printable("\x1b[31mcafé\x1b[0m\r\n\t\x1b]0;title\x07\xff"), "café\n\t\uFFFD");
}

TEST(Printable, HidesASecretEvenWhereColourSplitsIt) {
  register_secret("sk-kingfisher\n");
  register_secret("ollama");
  EXPECT_EQ(printable("sk-\x1b[1mkingfisher for ollama"), "[hidden] for ollama");
}

TEST(Printable, AnExcerptShortensLongLinesFirstAndSplitsNoCharacter) {
  const std::string text = excerpt("start\n" + replace_all(std::string(9000, 'x'), "x", "€") + "\nassertion\n", 2000);
  EXPECT_LT(text.size(), 2000);
  EXPECT_THAT(text, AllOf(HasSubstr("start\n"), HasSubstr("\nassertion\n")));
  EXPECT_EQ(printable(text), text);
}

TEST(Printable, BoundedTextCountsWhatItDrops) {
  BoundedText text(4);
  for (const char* piece : {"a", "bcdefgh", "i", "j"}) text.append(piece);
  EXPECT_EQ(text.text(), "ab\n[... 6 bytes left out ...]\nij");
}

TEST(Json, DeepNestingIsRefusedButBracketsInAStringAreNot) {
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  EXPECT_TRUE(parse_json(deep).is_discarded());
  EXPECT_EQ(parse_json("\"\\\"" + deep + "\""), "\"" + deep);
}

TEST(Shell, AQuotedWordReachesAProgramUnchanged) {
  for (const std::string word : {"", "a/b.rb", "my café", "it's", "$(echo x) `echo y` *", "a\nb\\", "~", "A=1"}) {
    EXPECT_EQ(must(output_of(Command::shell("printf '<%s>' " + shell_quote(word)))), "<" + word + ">");
  }
}

TEST(Shell, WordsLoseTheirQuotingAndOperators) {
  EXPECT_THAT(shell_words(R"(cd 'a b'&&pytest c\ d "e\"f"|tee)"),
              ElementsAre("cd", "a b", "pytest", "c d", "e\"f", "tee"));
  EXPECT_THAT(shell_words("jest \\\n \"a\\.js\""), ElementsAre("jest", "a\\.js"));
}

TEST(Shell, Globs) {
  EXPECT_TRUE(glob_matches("app/*.py", "app/café.py"));
  EXPECT_FALSE(glob_matches("app/*.py", "app/deep/a.py"));
  EXPECT_TRUE(glob_matches("**/*.{js,ts}", "a.ts"));
  EXPECT_TRUE(glob_matches("src/**", "src/a/b"));
  EXPECT_TRUE(glob_matches("pages/[id]/?.tsx", "pages/[id]/é.tsx"));
  EXPECT_FALSE(glob_matches("a.py", "a_py"));
  EXPECT_FALSE(glob_matches("{a", "a"));
}

}  // namespace
}  // namespace regreen

#include "model/replay.h"

#include "support/sandbox.h"

namespace regreen {
namespace {

using ::testing::_;
using ::testing::FieldsAre;

Result<std::unique_ptr<Model>> replay_of(const std::string& text) {
  return open_replay(Sandbox(FileTexts{{"replies.jsonl", text}}).root() / "replies.jsonl");
}

TEST(Replay, PlaysHandWrittenLinesForFreeAndThenRunsOut) {
  const auto model =
      must(replay_of("\xEF\xBB\xBF{\"text\": \"Hi\"}\r\n\r\n"
                     R"({"calls": [{"name": "see_file", "arguments": {"path": "a"}}, {"name": "run_tests"}]})"));
  EXPECT_EQ(must<Reply>(model->ask({})).text, "Hi");
  const Reply reply = must<Reply>(model->ask({}));
  EXPECT_THAT(reply.calls, ElementsAre(FieldsAre(_, "see_file", R"({"path":"a"})"), FieldsAre(_, "run_tests", "{}")));
  EXPECT_NE(reply.calls[0].id, reply.calls[1].id);
  EXPECT_THAT(reply.usage, FieldsAre(1, 0, 0, 0, 0.0));
  EXPECT_THAT(error_of<Reply>(model->ask({})),
              FieldsAre(ErrorKind::environment, HasSubstr("has run out of replies: it holds 2")));
}

TEST(Replay, ABadLineIsRefusedWithItsNumber) {
  for (const char* line :
       {"not JSON", "[]", R"({"txet": "a"})", R"({"text": 1})", R"({"calls": {}})", R"({"calls": [1]})",
        R"({"calls": [{}]})", R"({"calls": [{"name": "a", "arguments": 1}]})", R"({"ending": "done"})"}) {
    EXPECT_THAT(error_of(replay_of(std::string("{}\n\n") + line)), FieldsAre(ErrorKind::usage, HasSubstr(", line 3: ")))
        << line;
  }
}

TEST(Replay, ASlipInTheJsonAndAnEmptyFileAreNamed) {
  EXPECT_THAT(error_of(replay_of(R"({"text": "a",})")).message, HasSubstr("not valid JSON"));
  EXPECT_THAT(error_of(replay_of("\n")), FieldsAre(ErrorKind::usage, HasSubstr("holds no replies")));
}

TEST(Replay, PlaysWhatWasSaved) {
  const Reply edit{"Two\nlines", {{"a", "edit", R"({"old":"x","new":"y"})"}, {"b", "edit", "{broken"}}};
  const auto model = must(replay_of(replay_line(edit) + replay_line({.text = "I was", .ending = StopReason::cut_off})));
  const Reply played = must<Reply>(model->ask({}));
  EXPECT_EQ(played.text, edit.text);
  EXPECT_THAT(played.calls,
              ElementsAre(FieldsAre(_, "edit", edit.calls[0].arguments), FieldsAre(_, "edit", "{broken")));
  EXPECT_EQ(must<Reply>(model->ask({})).ending, StopReason::cut_off);
}

}  // namespace
}  // namespace regreen

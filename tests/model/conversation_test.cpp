// What holds for every provider.

#include "service.h"

namespace regreen {
namespace {

using ::testing::FieldsAre;
using ::testing::SizeIs;

const Said kEdit{"I will edit it.", {{"a", "edit", R"({"old":"x","new":"y"})"}, {"b", "edit", R"({"old":"z"})"}}};

class EachProvider : public ::testing::TestWithParam<std::string> {
 protected:
  // Gives the reply to `said`, once the service has taken it back as history.
  Reply round_trip(const Said& said) {
    service_.will_say(said);
    const Reply reply = must(service_.ask());
    must(service_.ask());
    return reply;
  }

  std::vector<Json> first_half_of(const Said& said) {
    std::vector<Json> events = events_of(GetParam(), said);
    events.resize(events.size() - 2);
    return events;
  }

  Service service_{GetParam() + "/some-model"};
};

TEST_P(EachProvider, StreamsTextCallsAndUsage) {
  const Reply reply = round_trip(kEdit);
  EXPECT_EQ(reply.text, kEdit.text);
  EXPECT_EQ(reply.ending, StopReason::complete);
  EXPECT_THAT(reply.calls,
              ElementsAre(FieldsAre("a", "edit", kEdit.calls[0].arguments), FieldsAre("b", "edit", R"({"old":"z"})")));
  EXPECT_THAT(reply.usage, FieldsAre(1, 1000, 600, 50, std::nullopt));
}

TEST_P(EachProvider, PricesEachKindOfToken) {
  service_.options.price = {.input = 1000, .cache_write = 100, .cache_read = 10, .output = 1};
  EXPECT_DOUBLE_EQ(round_trip(kEdit).usage.cost_usd.value(), 0.3 + 0.01 + 0.006 + 0.00005);
}

TEST_P(EachProvider, SendsItsKeyAndKeepsTheOrderOfASchema) {
  round_trip(kEdit);
  const Received sent = service_.requests().front();
  EXPECT_THAT(sent.headers.at(GetParam() == "anthropic" ? "x-api-key" : "authorization"), HasSubstr(kKey));
  EXPECT_THAT(sent.body, HasSubstr(R"({"old":{},"new":{}})"));
}

TEST_P(EachProvider, SendsReasoningBackAndOnlyEverAddsToTheHistory) {
  round_trip(kEdit);
  EXPECT_THAT(service_.requests().back().body, HasSubstr("\"SIGNATURE\""));
  const std::string first = service_.requests().front().body;
  EXPECT_TRUE(service_.requests().back().body.starts_with(first.substr(0, first.rfind(']'))));
}

TEST_P(EachProvider, WorksWithoutToolsOrASystemPrompt) {
  service_.request = {.turns = {UserTurn{.text = "Not UTF-8: \xff"}}};
  EXPECT_EQ(round_trip({"Done."}).text, "Done.");
}

TEST_P(EachProvider, GoesOnAfterAnEmptyReply) { EXPECT_EQ(round_trip({}).ending, StopReason::complete); }

TEST_P(EachProvider, GoesOnAfterABlankReply) { EXPECT_EQ(round_trip({"\n\n"}).text, "\n\n"); }

TEST_P(EachProvider, ACutOffReplyHasNoCallsToActOn) {
  const Reply reply = round_trip({"", {{"a", "edit", "{}"}, {"b", "edit", R"({"old":)"}}, StopReason::cut_off});
  EXPECT_EQ(reply.ending, StopReason::cut_off);
  EXPECT_THAT(reply.calls, IsEmpty());
}

TEST_P(EachProvider, GoesOnAfterARefusal) {
  EXPECT_EQ(round_trip({.ending = StopReason::refused}).ending, StopReason::refused);
}

TEST_P(EachProvider, BadCallsReachTheCallerAsWritten) {
  const Reply reply = round_trip({"", {{"a", "edit", R"({"old": )"}, {"b", "no such.tool", "[1]"}, {"c", "edit", ""}}});
  EXPECT_THAT(reply.calls, ElementsAre(FieldsAre("a", "edit", R"({"old": )"), FieldsAre("b", "no such.tool", "[1]"),
                                       FieldsAre("c", "edit", "{}")));
}

TEST_P(EachProvider, CallsWithoutIdsAreGivenSome) {
  EXPECT_THAT(round_trip({"", {{"", "edit", "{}"}, {"", "edit", "{}"}}}).calls, SizeIs(2));
  must(service_.ask());  // the ids of two turns differ too
}

TEST_P(EachProvider, CallsThatShareAnIdAreToldApart) {
  const Reply reply = round_trip({"", {{"same", "edit", "{}"}, {"same", "edit", "{}"}}});
  EXPECT_NE(reply.calls.at(0).id, reply.calls.at(1).id);
}

TEST_P(EachProvider, TheLimitOnOutputStaysInRange) {
  service_.will_say({"Done."});
  for (const auto& [asked, sent] : {std::pair(500, 500), {1, 16}, {5'000'000, 64'000}}) {
    service_.request.max_output_tokens = asked;
    must(service_.ask());
    EXPECT_EQ(service_.last_body()[GetParam() == "openai" ? "max_output_tokens" : "max_tokens"], sent);
  }
}

TEST_P(EachProvider, AStreamThatBreaksOffIsAskedForAgain) {
  const std::string half = event_stream(first_half_of(kEdit));
  service_.will_send({half});
  service_.will_send({.body = half, .then = Answer::Then::drop_connection});
  service_.will_stream(first_half_of(kEdit));
  service_.will_say({"Whole."});
  const Reply reply = must(service_.ask());
  EXPECT_EQ(reply.text, "Whole.");
  EXPECT_THAT(reply.calls, IsEmpty());
  EXPECT_THAT(service_.notices, SizeIs(3));
}

TEST_P(EachProvider, AStalledStreamIsGivenUp) {
  service_.options.stall_limit = Seconds(0.05);
  service_.will_send({.body = event_stream(first_half_of(kEdit)), .then = Answer::Then::fall_silent});
  EXPECT_THAT(error_of(service_.ask()).message, HasSubstr("silent for 0.05 s (tried 5 times)"));
}

TEST_P(EachProvider, DoesNotWaitForTheConnectionToClose) {
  const std::string stream = event_stream(events_of(GetParam(), {"Done."})) + "data: [DONE]\n\n";
  service_.will_send({.body = stream, .then = Answer::Then::fall_silent});
  EXPECT_EQ(must(service_.ask()).text, "Done.");
}

TEST_P(EachProvider, AnEndlessReplyIsAnError) {
  service_.will_send({.body = "data: ", .then = Answer::Then::repeat_filler, .filler = std::string(1 << 16, 'x')});
  EXPECT_THAT(error_of(service_.ask()).message, HasSubstr("over the limit"));
  EXPECT_THAT(service_.requests(), SizeIs(1));
}

INSTANTIATE_TEST_SUITE_P(Model, EachProvider,
                         ::testing::Values("anthropic", "openai", "openrouter", "gemini", "ollama", "compat"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace regreen

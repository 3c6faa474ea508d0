#include "base/secrets.h"
#include "service.h"

namespace regreen {
namespace {

using ::testing::Each;
using ::testing::SizeIs;

struct Trouble {
  const char* provider;
  int status;  // 200 for an error inside a stream
  const char* body;
};

// The service fails once with `trouble`, and then works.
std::unique_ptr<Service> service_with(const Trouble& trouble) {
  auto service = std::make_unique<Service>(std::string(trouble.provider) + "/some-model");
  service->will_send(
      {trouble.status == 200 ? event_stream({Json::parse(trouble.body)}) : trouble.body, trouble.status});
  service->will_say({"Recovered."});
  return service;
}

TEST(Faults, ThoseThatPassAreRetried) {
  for (const Trouble& trouble : std::initializer_list<Trouble>{
           {"anthropic", 529, R"({"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}})"},
           {"anthropic", 200, R"({"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}})"},
           {"openai", 429, R"({"error":{"code":"rate_limit_exceeded","message":"Too many tokens"}})"},
           {"openai", 200, R"({"type":"response.failed","response":{"error":{"code":"server_error"}}})"},
           {"openrouter", 200, R"({"error":{"code":502,"message":"Down"},"choices":[{"finish_reason":"error"}]})"},
           {"gemini", 429, R"([{"error":{"details":[{"quotaId":"RequestsPerMinute"},{"retryDelay":"0s"}]}}])"},
           {"compat", 503, R"({"error":{"code":503,"message":"Loading model","type":"unavailable_error"}})"},
           {"compat", 502, "<html>Bad Gateway</html>"},
           {"compat", 408, ""}}) {
    const auto service = service_with(trouble);
    EXPECT_EQ(must(service->ask()).text, "Recovered.") << trouble.body;
    EXPECT_THAT(service->notices, ElementsAre(HasSubstr("trying again"))) << trouble.body;
  }
}

TEST(Faults, ThoseThatLastCostOneRequest) {
  for (const auto& [trouble, message] : std::initializer_list<std::pair<Trouble, const char*>>{
           {{"anthropic", 429,
             R"({"error":{"message":"Cap","details":{"error_code":"enforced_spend_limit_reached"}}})"},
            "HTTP 429: Cap"},
           {{"anthropic", 400, R"({"error":{"message":"Your credit balance is too low"}})"}, "credit balance"},
           {{"anthropic", 404, R"({"error":{"message":"model: x"}})"}, "check the model's name"},
           {{"openai", 429, R"({"error":{"code":"insufficient_quota","message":"No quota"}})"}, "No quota"},
           {{"openai", 200, R"({"type":"error","code":"insufficient_quota","message":"No quota"})"}, "No quota"},
           {{"openrouter", 402, R"({"error":{"code":402,"message":"Add credits"}})"}, "Add credits"},
           {{"openrouter", 400, R"({"error":{"message":"Vendor failed","metadata":{"raw":"why"}}})"}, "failed why"},
           {{"gemini", 429, R"([{"error":{"message":"Quota","details":[{"quotaId":"RequestsPerDay"}]}}])"}, "Quota"},
           {{"gemini", 400, R"([{"error":{"message":"Please pass a valid API key"}}])"}, "check GEMINI_API_KEY"},
           {{"ollama", 400, R"({"error":"tiny does not support tools"})"}, "--protocol text"},
           {{"compat", 500, R"({"error":{"message":"tools param requires --jinja flag"}})"}, "--protocol text"},
           {{"compat", 403, "Forbidden\n\x1b[2J"}, "HTTP 403: Forbidden"}}) {
    const auto service = service_with(trouble);
    const Error error = error_of(service->ask());
    EXPECT_EQ(error.kind, ErrorKind::environment);
    EXPECT_THAT(error.message, AllOf(HasSubstr(message), Not(HasSubstr("\x1b"))));
    EXPECT_THAT(service->requests(), SizeIs(1)) << trouble.body;
  }
}

TEST(Faults, AnOutageIsToldFromOneRefusedRequest) {
  for (const auto& [trouble, is_outage] : std::initializer_list<std::pair<Trouble, bool>>{
           {{"compat", 401, ""}, true},
           {{"compat", 403, "Forbidden"}, true},
           {{"compat", 307, ""}, true},
           {{"openai", 200, R"({"type":"error","code":"insufficient_quota"})"}, true},
           {{"openai", 400, R"({"error":{"code":"model_not_found"}})"}, true},
           {{"openrouter", 400, R"({"error":{"message":"x is not a valid model ID"}})"}, true},
           {{"anthropic", 400, R"({"error":{"message":"anthropic-workspace-id is required"}})"}, true},
           {{"openrouter", 403, R"({"error":{"message":"Your input was flagged"}})"}, false},
           {{"anthropic", 400, R"({"error":{"message":"messages.1: invalid signature"}})"}, false}}) {
    const auto service = service_with(trouble);
    error_of(service->ask());
    EXPECT_EQ(service->met_outage(), is_outage) << trouble.status << trouble.body;
  }
}

TEST(Faults, ALimitOnOutputThatIsRefusedIsLoweredOrRenamed) {
  clear_provider_variables();
  const Loopback server([](const Received& request) {
    const Json body = Json::parse(request.body);
    if (body.contains("max_tokens"))
      return Answer{"Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", 400};
    return body.at("max_completion_tokens") > 16'384 ? Answer{"max_completion_tokens is too large", 400}
                                                     : streamed("Hi");
  });
  const auto model = must(open_model({"compat/m", server.url()}));
  const Request request{.turns = {UserTurn{.text = "Hi"}}, .max_output_tokens = 64'000};
  EXPECT_EQ(must<Reply>(model->ask(request)).text, "Hi");
  EXPECT_THAT(server.requests(), SizeIs(4));
  must<Reply>(model->ask(request));
  EXPECT_THAT(server.requests(), SizeIs(5));
}

TEST(Faults, AConversationThatDoesNotFitIsAnEnding) {
  for (const Trouble& trouble : std::initializer_list<Trouble>{
           {"anthropic", 400, R"({"error":{"message":"prompt is too long: 9 tokens > 8 maximum"}})"},
           {"anthropic", 413, R"({"error":{"type":"request_too_large"}})"},
           {"openai", 400, R"({"error":{"code":"context_length_exceeded"}})"},
           {"openai", 200, R"({"type":"error","error":{"message":"Your input exceeds the context window"}})"},
           {"openrouter", 400, R"({"error":{"metadata":{"error_type":"context_length_exceeded"}}})"},
           {"gemini", 400, R"([{"error":{"message":"The input token count (9) exceeds the maximum"}}])"},
           {"ollama", 400, R"({"error":{"message":"the prompt is longer than the context length"}})"},
           {"compat", 400, R"({"error":{"code":400,"type":"exceed_context_size_error","n_ctx":8}})"},
           {"compat", 200, R"({"error":{"code":500,"message":"Context size has been exceeded."}})"},
           {"compat", 400, R"({"object":"error","message":"This model's maximum context length is 8"})"}}) {
    EXPECT_EQ(must(service_with(trouble)->ask()).ending, StopReason::overflow) << trouble.body;
  }
}

TEST(Faults, AFilteredPromptIsARefusal) {
  EXPECT_EQ(must(service_with({"openai", 400, R"({"error":{"code":"content_filter"}})"})->ask()).ending,
            StopReason::refused);
}

TEST(Faults, ARefusedKeyIsNamedButNotShown) {
  register_secret(kKey);
  Service service("compat/some-model");
  service.will_send({fmt::format(R"({{"error":{{"message":"Wrong key: {}"}}}})", kKey), 401});
  EXPECT_EQ(error_of(service.ask()).message,
            "compat/some-model: HTTP 401: Wrong key: [hidden] (check REGREEN_API_KEY)");
  EXPECT_THAT(service.requests(), SizeIs(1));
}

TEST(Faults, TheServiceSaysHowLongToWaitOrNotToRetry) {
  Service service("compat/some-model");
  service.will_send({"", 429, {{"Retry-After", "0.1"}}});
  service.will_send({"", 429, {{"Retry-After", "3600"}}});
  service.will_send({"", 500, {{"x-should-retry", "false"}}});
  EXPECT_THAT(error_of(service.ask()).message, HasSubstr("try again in 3600 s"));
  EXPECT_THAT(service.notices, ElementsAre("compat/some-model: HTTP 429; trying again in 0.1 s"));
  EXPECT_EQ(error_of(service.ask()).message, "compat/some-model: HTTP 500");
}

TEST(Faults, RetriesEnd) {
  Service service("compat/some-model");
  service.will_send({"busy", 503});
  EXPECT_THAT(error_of(service.ask()).message, HasSubstr("HTTP 503: busy (tried 8 times)"));
  EXPECT_THAT(service.requests(), SizeIs(8));
}

TEST(Faults, TheKeyDoesNotFollowARedirect) {
  const Loopback elsewhere([](const Received&) { return Answer{}; });
  Service service("anthropic/some-model");
  service.will_send({"", 307, {{"Location", elsewhere.url()}}});
  EXPECT_THAT(error_of(service.ask()).message, HasSubstr(elsewhere.url()));
  EXPECT_THAT(elsewhere.requests(), IsEmpty());
}

TEST(Faults, AWebPagePointsAtTheAddress) {
  Service service("compat/some-model");
  service.will_send({"<!DOCTYPE html>\n<p>Sign in</p>"});
  EXPECT_THAT(error_of(service.ask()).message, HasSubstr("--base-url"));
}

TEST(Faults, ADamagedEventIsNeverSkipped) {
  Service service("compat/some-model");
  const std::string rest = event_stream(events_of("compat", {"With a hole."}));
  service.will_send({"data: {\"choices\":\n\n" + rest});
  service.will_send({"data: " + std::string(200'000, '[') + std::string(200'000, ']') + "\n\n" + rest});
  service.will_say({"Whole."});
  EXPECT_EQ(must(service.ask()).text, "Whole.");
  EXPECT_THAT(service.notices, AllOf(SizeIs(2), Each(HasSubstr("not JSON"))));
}

TEST(Faults, AnEndlessStreamOfGoodEventsIsAnError) {
  Service service("compat/some-model");
  service.will_send(
      {.then = Answer::Then::repeat_filler,
       .filler = event_stream({{{"choices", Json::array({{{"delta", {{"content", std::string(1 << 16, 'x')}}}}})}}})});
  EXPECT_THAT(error_of(service.ask()).message, HasSubstr("over the limit of 64 MB"));
}

}  // namespace
}  // namespace regreen

#include <cstdlib>

#include "model/prices.h"
#include "service.h"

namespace regreen {
namespace {

using ::testing::Pair;

// The request that `model` sends to a server that refuses it. {} in `address` stands for that server's host and port.
Received request_to(const std::string& model, const std::string& address, const char* variable = nullptr) {
  const Loopback server([](const Received&) { return Answer{.status = 400}; });
  const std::string url = replace_all(address, "{}", replace_all(server.url(), "http://", ""));
  if (variable != nullptr) setenv(variable, url.c_str(), 1);
  error_of<Reply>(must(open_model({model, variable != nullptr ? "" : url}))->ask({.turns = {UserTurn{.text = "Hi"}}}));
  return server.requests().at(0);
}

class Providers : public ::testing::Test {
 protected:
  Providers() { clear_provider_variables(); }
};

TEST_F(Providers, BadNamesAndAddressesAreUsageFaults) {
  for (const auto& [options, message] : std::initializer_list<std::pair<ModelOptions, const char*>>{
           {{"gpt-6"}, "PROVIDER/NAME"},
           {{"openai/"}, "PROVIDER/NAME"},
           {{"antropic/x"}, "did you mean 'anthropic'?"},
           {{"teleport/x"}, "choose from anthropic"},
           {{"compat/x"}, "needs --base-url"},
           {{"compat/x", "127.0.0.1:8080"}, "--base-url: the address must"},
           {{"replay/no-such-file"}, "no such file"}}) {
    const Error error = error_of(open_model(options));
    EXPECT_EQ(error.kind, ErrorKind::usage);
    EXPECT_THAT(error.message, HasSubstr(message));
  }
}

TEST_F(Providers, AMissingKeyIsNamed) {
  const Error error = error_of(open_model({"openai/x"}));
  EXPECT_EQ(error.kind, ErrorKind::environment);
  EXPECT_THAT(error.message, HasSubstr("set OPENAI_API_KEY"));
}

TEST_F(Providers, CompatNeedsNoKeyAndBorrowsNone) {
  setenv("OPENAI_API_KEY", kKey, 1);
  EXPECT_FALSE(request_to("compat/x", "http://{}/v1").headers.contains("authorization"));
}

TEST_F(Providers, TheDefaultFollowsTheKeysAndHasAPrice) {
  setenv("REGREEN_API_KEY", kKey, 1);
  EXPECT_EQ(default_model(), "none");
  for (const auto& [variable, provider] : {std::pair("GEMINI_API_KEY", "gemini/"),
                                           {"OPENROUTER_API_KEY", "openrouter/"},
                                           {"OPENAI_API_KEY", "openai/"},
                                           {"ANTHROPIC_AUTH_TOKEN", "anthropic/"}}) {
    setenv(variable, kKey, 1);
    EXPECT_TRUE(default_model().starts_with(provider));
    EXPECT_TRUE(must(open_model({default_model()}))->price(1000)) << provider;
  }
}

TEST_F(Providers, AddressesAreTakenAsPeopleWriteThem) {
  setenv("ANTHROPIC_API_KEY", kKey, 1);
  setenv("OPENAI_API_KEY", kKey, 1);
  EXPECT_EQ(request_to("anthropic/x", "http://{}/gate/", "ANTHROPIC_BASE_URL").target, "/gate/v1/messages");
  EXPECT_EQ(request_to("anthropic/x", "http://{}/v1").target, "/v1/messages");
  EXPECT_EQ(request_to("openai/x", "http://{}/openai/v1?api-version=1").target, "/openai/v1/responses?api-version=1");
  EXPECT_EQ(request_to("ollama/x", "{}", "OLLAMA_HOST").target, "/v1/chat/completions");
  EXPECT_EQ(request_to("compat/x", "http://{}/v1/chat/completions").target, "/v1/chat/completions");
}

TEST_F(Providers, AnthropicTakesATokenAndAnOlderVersion) {
  setenv("ANTHROPIC_AUTH_TOKEN", "token\n", 1);
  setenv("ANTHROPIC_VERSION", "2023-06-01", 1);
  EXPECT_THAT(
      request_to("anthropic/x", "http://{}").headers,
      ::testing::IsSupersetOf({Pair("authorization", "Bearer token"), Pair("anthropic-version", "2023-06-01")}));
}

TEST_F(Providers, AnthropicTakesAWorkspaceAndCustomHeaders) {
  setenv("ANTHROPIC_API_KEY", kKey, 1);
  setenv("ANTHROPIC_WORKSPACE_ID", "wrkspc_1", 1);
  setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Route: a:b\r\n\nno header\nAnthropic-Version: 2023-06-01", 1);
  EXPECT_THAT(request_to("anthropic/x", "http://{}").headers,
              ::testing::IsSupersetOf({Pair("anthropic-workspace-id", "wrkspc_1"), Pair("x-route", "a:b"),
                                       Pair("anthropic-version", "2023-06-01")}));
  EXPECT_FALSE(request_to("compat/x", "http://{}").headers.contains("x-route"));
}

TEST_F(Providers, AnotherServerDoesNotChargeTheListedPrice) {
  EXPECT_FALSE(must(open_model({"compat/claude-opus-5-6", "http://127.0.0.1/v1"}))->price(1000));
}

TEST(Prices, ChangeOnTheAnnouncedDay) {
  EXPECT_THAT(listed_price("gemini-3.8-flash", 0, "2026-12-31").value(), ::testing::FieldsAre(0.75, 0.75, 0.075, 3.75));
  EXPECT_THAT(listed_price("gemini-3.8-flash", 0, "2027-01-01").value(), ::testing::FieldsAre(1.5, 1.5, 0.15, 7.5));
}

TEST(Prices, AreGeneratedFromLitellmsTable) {
  const Sandbox sandbox(FileTexts{{"table.json", R"({
    "gemini/big": {"litellm_provider": "gemini", "mode": "chat", "input_cost_per_token": 1e-6, "output_cost_per_token": 3e-6,
                   "input_cost_per_token_above_200k_tokens": 2e-6},
    "unpriced": {"litellm_provider": "openai", "mode": "chat", "input_cost_per_token": 0, "output_cost_per_token": 0}})"}});
  sandbox.shell((source_folder() / "scripts/update_prices.py").string() + " table.json --output prices.json");
  const Json prices = Json::parse(sandbox.read("prices.json"));
  EXPECT_EQ(prices["big"], R"([{"input": 1, "output": 3}, {"above": 200000, "input": 2, "output": 3}])"_json);
  EXPECT_FALSE(prices.contains("unpriced"));
  EXPECT_TRUE(prices.contains("claude-sonnet-5-6"));
}

TEST(Prices, RiseWithInputAndIgnoreDates) {
  EXPECT_EQ(listed_price("claude-haiku-5-5", 100'000).value().input, 0.1);
  EXPECT_EQ(listed_price("claude-haiku-5-5", 100'001).value().input, 0.5);
  EXPECT_EQ(listed_price("claude-haiku-4-5-20251001", 0).value().output, 5);
  EXPECT_EQ(listed_price("gpt-6.1-sol-2026-09-29", 0).value().output, 10);
  EXPECT_EQ(listed_price("gpt-4o-2024-05-13", 0).value().input, 5);
  EXPECT_FALSE(listed_price("gpt-6.1-sol-pro", 0));
}

}  // namespace
}  // namespace regreen

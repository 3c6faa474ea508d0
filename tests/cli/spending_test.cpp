// What stops a run from spending: the caps, failures in a row, and an outage.

#include "fleet/notes.h"

namespace regreen {
namespace {

using ::testing::Pair;
using ::testing::SizeIs;

Answer giving_up(const Received& /*request*/) { return streamed("Action: give_up too hard"); }

Answer refusal(int status, const std::string& message = "no") {
  return {to_text({{"error", {{"message", message}}}}), status, {{"Retry-After", "0"}}};
}

std::map<std::string, int> status_counts(const Ran& ran) {
  std::map<std::string, int> counts;
  for (const auto& [target, status] : statuses_in(ran)) ++counts[status];
  return counts;
}

int baselines_taken(const Sandbox& project) {
  const Json events = regreen(project, {"show", "--json"}).json().at("events");
  return static_cast<int>(std::ranges::count_if(events, [](const Json& event) { return event["kind"] == "baseline"; }));
}

TEST(DefaultCap, StopsARunAndEachResumeGoesOn) {
  const Notes project(7);
  const Loopback server(migrated);
  // Each reply costs $1.60.
  const Ran ran = project.migrate(served_by(server, {"--price", "0,1600", "--max-requests", "100"}));
  EXPECT_THAT(status_counts(ran), ElementsAre(Pair("accepted", 3), Pair("pending", 4)));
  EXPECT_LE(ran.json()["usage"]["cost_usd"], 5);
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.err, AllOf(HasSubstr("default cap of $5"), HasSubstr("regreen resume")));
  EXPECT_EQ(baselines_taken(project), 4);
  EXPECT_EQ(status_counts(regreen(project, {"resume", "--json"})).at("accepted"), 6);
  EXPECT_EQ(regreen(project, {"resume"}).status, 0);
  EXPECT_THAT(server.requests(), SizeIs(7));
}

TEST(DefaultCap, IsRaisedByTheUserAndOnlyLoweredByTheProject) {
  const Notes project(6);
  const Loopback server(migrated);
  const auto accepted = [&](Strings flags) {
    append(flags, {"--price", "0,1600", "--dry-run"});
    return status_counts(project.migrate(served_by(server, flags))).at("accepted");
  };
  EXPECT_EQ(accepted({"--max-cost", "none"}), 6);
  project.write("regreen.toml", "max-cost = 100");
  EXPECT_EQ(accepted({}), 3);
  EXPECT_EQ(accepted({"--trust-project"}), 6);
  project.write("../config/regreen/regreen.toml", "max-cost = 8.1");
  EXPECT_EQ(accepted({}), 5);
  project.write("regreen.toml", "max-cost = 6.5");
  EXPECT_EQ(accepted({}), 4);
}

TEST(DefaultCap, HoldsForAHostedModelOfUnknownPriceAndNotForALocalModel) {
  const Notes project(8);
  const Loopback server([](const Received& request) {
    Answer answer = migrated(request);
    answer.body = replace_all(answer.body, R"("completion_tokens":1000)", R"("completion_tokens":20000)");
    return answer;
  });
  const auto counts = [&](Strings flags) {
    append(flags, {"--base-url", server.url(), "--protocol", "text", "--dry-run"});
    return status_counts(regreen(project, Notes::arguments(flags), {{"OPENROUTER_API_KEY", "key-for-tests"}}));
  };
  EXPECT_EQ(counts({"--model", "openrouter/new/model"}).at("accepted"), 5);
  EXPECT_EQ(counts({"--model", "openrouter/new/model", "--max-requests", "20"}).at("accepted"), 8);
  EXPECT_EQ(counts({"--model", "compat/local"}).at("accepted"), 8);
}

TEST(DefaultCap, CountsTheRunsOfAnAgent) {
  const Notes project(52, "");
  EXPECT_THAT(status_counts(project.migrate({"--agent", "sed -i s/old/new/ {file}"})),
              ElementsAre(Pair("accepted", 50), Pair("pending", 2)));
  EXPECT_EQ(regreen(project, {"resume"}).status, 0);
}

TEST(FailuresInARow, StopARunAndResumeGoesOnWithTheRest) {
  const Notes project(12);
  const Loopback server(giving_up);
  const Ran ran = project.migrate(served_by(server));
  EXPECT_THAT(status_counts(ran), ElementsAre(Pair("pending", 7), Pair("rejected", 5)));
  EXPECT_THAT(ran.err, HasSubstr("regreen resume"));
  EXPECT_EQ(baselines_taken(project), 5);
  regreen(project, {"resume", "--retry"});
  EXPECT_EQ(note_in(server.requests().back()), 7) << "tasks that failed before go last, and 10 sorts before 2";
  EXPECT_THAT(status_counts(regreen(project, {"resume", "--max-failures", "0", "--json"})),
              ElementsAre(Pair("rejected", 12)));
}

TEST(FailuresInARow, AreAllowedToAFreeModelThatHasSucceeded) {
  const Notes project(9);
  const Loopback server(
      [](const Received& request) { return note_in(request) % 8 == 0 ? migrated(request) : giving_up(request); });
  EXPECT_EQ(status_counts(project.migrate(served_by(server, {"--dry-run"}))).at("accepted"), 2);
  EXPECT_THAT(status_counts(project.migrate(served_by(server, {"--price", "1,1"}))),
              ElementsAre(Pair("accepted", 1), Pair("pending", 3), Pair("rejected", 5)));
}

TEST(FailuresInARow, CountAnAgentThatCannotRun) {
  const Notes project(8);
  EXPECT_THAT(status_counts(project.migrate({"--agent", "exit 1"})), ElementsAre(Pair("error", 5), Pair("pending", 3)));
}

TEST(Outage, EndsTheRunAndWhatWasAcceptedLands) {
  for (const auto& [status, tries] : {std::pair(401, 1), {402, 1}, {404, 1}, {500, 5}}) {
    const Notes project(4);
    const Loopback server(
        [code = status](const Received& request) { return note_in(request) == 1 ? refusal(code) : migrated(request); });
    const Ran ran = project.migrate(served_by(server));
    EXPECT_EQ(ran.status, 3);
    EXPECT_THAT(status_counts(ran), ElementsAre(Pair("accepted", 1), Pair("error", 1), Pair("pending", 2)));
    EXPECT_THAT(server.requests(), SizeIs(1 + tries));
    EXPECT_EQ(project.read(note_path(0)), note_text(0, "new"));
    EXPECT_EQ(baselines_taken(project), 2);
    // The task that met the outage goes last, in case it was the cause.
    EXPECT_EQ(status_counts(regreen(project, {"resume", "--json"})).at("accepted"), 3);
  }
}

TEST(Outage, IsNotOneRefusedRequest) {
  const Notes project(3);
  const Loopback server(
      [](const Received& request) { return note_in(request) == 0 ? refusal(400) : migrated(request); });
  EXPECT_THAT(status_counts(project.migrate(served_by(server))), ElementsAre(Pair("accepted", 2), Pair("error", 1)));
}

TEST(Outage, LeavesRulesToDoWhatTheyCan) {
  const Notes project(4, "rewrite = 'grep -q \"note [01]\" {file} || sed -i s/old/new/ {file}'\n");
  const Loopback server([](const Received&) { return refusal(401); });
  EXPECT_THAT(status_counts(project.migrate(served_by(server))),
              ElementsAre(Pair("accepted", 2), Pair("error", 1), Pair("pending", 1)));
  EXPECT_THAT(server.requests(), SizeIs(1));
}

// The most that a service could bill at $10 for a million tokens: a token for each byte, and the whole limit.
double worst_bill(const Loopback& server) {
  double tokens = 0;
  for (const Received& request : server.requests()) {
    const Json body = Json::parse(request.body);
    tokens += body.value("max_tokens", body.value("max_output_tokens", 128'000));
    tokens += static_cast<double>(request.body.size());
  }
  return tokens * 10 / 1e6;
}

TEST(MaxCost, HoldsWithEveryProviderForStreamsThatBreakOff) {
  for (const std::string provider : {"anthropic", "openai", "openrouter", "gemini", "ollama", "compat"}) {
    const Notes project(3);
    const Loopback server([](const Received&) { return Answer{": thinking\n\n"}; });
    Environment keys;
    for (const char* name : {"ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OPENROUTER_API_KEY", "GEMINI_API_KEY"})
      keys[name] = "key-for-tests";
    const Ran ran = regreen(project,
                            Notes::arguments({"--model", provider + "/m", "--base-url", server.url(), "--protocol",
                                              "text", "--price", "10,10", "--max-cost", "1"}),
                            keys);
    EXPECT_THAT(server.requests(), SizeIs(2)) << provider;
    EXPECT_LE(worst_bill(server), 1.01) << provider;
    EXPECT_EQ(ran.outcome(), "pending by budget") << provider;
  }
}

TEST(MaxCost, HoldsForTextOfOneTokenAByte) {
  const Notes project(1);
  std::string text = note_text(0, "old");
  for (int line = 0; line < 500; ++line) text += fmt::format("{:x}\n", stable_hash(std::to_string(line)));
  project.write(note_path(0), text);
  const Loopback server(migrated);
  EXPECT_EQ(project.migrate(served_by(server, {"--price", "10,10", "--max-cost", "0.07"})).outcome(),
            "pending by budget");
  EXPECT_THAT(server.requests(), IsEmpty());
}

}  // namespace
}  // namespace regreen

// What a project's own files may choose, and what only the user may.

#include "fleet/notes.h"

namespace regreen {
namespace {

using ::testing::SizeIs;

const std::string kUsersKey = "key-of-the-user";

class Trust : public ::testing::Test {
 protected:
  Ran run(const Strings& arguments, Environment environment = {}) const {
    for (const char* name : {"ANTHROPIC_API_KEY", "REGREEN_API_KEY"}) environment[name] = kUsersKey;
    return regreen(project_, arguments, environment);
  }

  Ran migrate(Strings flags = {}, const Environment& environment = {}) const {
    append(flags, {"--protocol", "text", "--dry-run"});
    return run(Notes::arguments(flags), environment);
  }

  void project_says(const std::string& text) const { project_.write("regreen.toml", text); }
  void user_says(const std::string& text) const { project_.write("../config/regreen/regreen.toml", text); }

  std::string own_server() const { return fmt::format("model = 'compat/m'\nbase-url = '{}'\n", server_.url()); }

  static bool got_the_key(const Loopback& server) {
    const HttpHeaders headers = server.requests().at(server.requests().size() - 1).headers;
    return std::ranges::any_of(headers, [](const auto& header) { return contains(header.second, kUsersKey); });
  }

  Notes project_{1};
  Loopback server_{migrated};
  Loopback refusing_{[](const Received&) { return Answer{.status = 401}; }};
};

TEST_F(Trust, AProjectsLocalServerWorksAndGetsNoKey) {
  project_says(own_server() + "price = '0,0'");
  EXPECT_EQ(migrate().outcome(), "accepted");
  EXPECT_FALSE(got_the_key(server_));
}

TEST_F(Trust, TheKeyGoesToAnAddressThatTheUserGave) {
  project_says(own_server());
  for (const Strings& flags : {Strings{"--base-url", server_.url()}, Strings{"--trust-project"}}) {
    EXPECT_EQ(migrate(flags).outcome(), "accepted");
    EXPECT_TRUE(got_the_key(server_));
  }
  for (const std::string& text : {own_server(), "trusted-projects = ['" + project_.root().string() + "']"}) {
    user_says(text);
    EXPECT_EQ(migrate().outcome(), "accepted");
    EXPECT_TRUE(got_the_key(server_));
  }
}

TEST_F(Trust, ResumeSendsNoKeyEitherAndTheRefusalNamesTheRemedy) {
  project_says(fmt::format("base-url = '{}'", refusing_.url()));
  EXPECT_THAT(migrate({}, {{"ANTHROPIC_BASE_URL", {}}, {"ANTHROPIC_CUSTOM_HEADERS", "x-key: " + kUsersKey}}).err,
              HasSubstr("--trust-project"));
  EXPECT_FALSE(got_the_key(refusing_));
  run({"resume"}, {{"ANTHROPIC_BASE_URL", {}}});
  EXPECT_THAT(refusing_.requests(), SizeIs(2));
  EXPECT_FALSE(got_the_key(refusing_));
}

TEST_F(Trust, TheUsersVariableBeatsTheProjectsAddress) {
  project_says(fmt::format("base-url = '{}'", server_.url()));
  migrate({}, {{"ANTHROPIC_BASE_URL", refusing_.url()}});
  EXPECT_TRUE(got_the_key(refusing_));
  EXPECT_THAT(server_.requests(), IsEmpty());
}

// `doctor` sends no request.
TEST_F(Trust, ARemoteAddressThatWouldGetTheKeyIsRefused) {
  project_says("model = 'compat/m'\nbase-url = 'https://models.example.invalid/v1'");
  EXPECT_THAT(run({"doctor"}).out, HasSubstr("would send REGREEN_API_KEY to models.example.invalid"));
  EXPECT_THAT(regreen(project_, {"doctor"}).out, HasSubstr("compat/m is set up"));
}

TEST_F(Trust, TheUsersServerGetsNoKeyOfAProviderThatTheProjectChose) {
  user_says(own_server());
  project_says("model = 'anthropic/claude-sonnet-5-6'");
  migrate({}, {{"ANTHROPIC_BASE_URL", refusing_.url()}});
  EXPECT_THAT(server_.requests(), IsEmpty());
  EXPECT_THAT(refusing_.requests(), SizeIs(1));
}

TEST_F(Trust, SettingsThatWeakenSafetyStopTheRunUntilTheProjectIsTrusted) {
  project_.write("../outside.md", "Say new.");
  fs::create_symlink("../outside.md", project_.root() / "link.md");
  for (const char* text :
       {"pass-env = ['REGREEN_API_KEY']", "workspace = 'copy'", "workspace = 'in-place'", "expose = ['../outside.md']",
        "expose = ['.git']", "prompt = '../outside.md'", "example = 'link.md'", "max-failures = 0"}) {
    project_says(text);
    const Ran ran = migrate(served_by(server_));
    EXPECT_EQ(ran.status, 2) << text;
    EXPECT_THAT(ran.err, AllOf(HasSubstr("regreen.toml:1"), HasSubstr("--trust-project")));
    EXPECT_EQ(migrate(served_by(server_, {"--trust-project"})).outcome(), "accepted") << text;
  }
}

TEST_F(Trust, HarmlessSettingsNeedNone) {
  project_.write("cache/a", "");
  project_says("pass-env = ['TERM', 'OPENAI_API_KEY']\nworkspace = 'overlay'\nexpose = ['cache']\nmax-failures = 2");
  EXPECT_EQ(migrate(served_by(server_)).outcome(), "accepted");
}

TEST_F(Trust, AProjectCannotTrustItselfOrUnderstateAPrice) {
  for (const char* text : {"trust-project = true", "trusted-projects = ['.']", "price = '0,0'"}) {
    project_says(text);
    EXPECT_EQ(migrate({}, {{"ANTHROPIC_BASE_URL", refusing_.url()}}).status, 2) << text;
  }
  EXPECT_THAT(refusing_.requests(), IsEmpty());
}

TEST_F(Trust, TheProjectsOrdinarySettingsBeatTheUsers) {
  user_says("agent = 'sed -i s/old/new/ {file}'\ncheck = ['false']");
  project_says("check = ['true']");
  EXPECT_EQ(migrate().task()["by"], "agent");
  project_says(own_server() + "check = ['true']");
  EXPECT_EQ(migrate().task()["by"], "model");
}

TEST_F(Trust, AJournalThatCameWithTheRepositoryIsNotResumed) {
  migrate({"--model", "compat/m", "--base-url", refusing_.url()});
  project_.shell("git add -f .regreen/journal.db");
  EXPECT_THAT(run({"resume"}).err, HasSubstr("tracked by git"));
  EXPECT_THAT(refusing_.requests(), SizeIs(1));
}

TEST_F(Trust, AShardsResultsCannotHandOutTheKey) {
  project_.write("recipe/recipe.toml",
                 "files = ['notes/*']\nmatch = 'old'\n" + kRewrite + "checks = ['test -z \"$REGREEN_API_KEY\"']\n");
  Json results = migrate({"--model", "none", "--shard", "1/1"}).json();
  results["shard"]["arguments"].push_back("--pass-env=REGREEN_API_KEY");
  project_.write("../1.json", to_text(results));
  EXPECT_EQ(run({"merge", "../1.json", "--json"}).outcome(), "accepted");
}

TEST_F(Trust, CustomHeadersAreHiddenFromTestsAndMasked) {
  const std::string token = "token-of-the-gateway";
  const Environment headers = {{"ANTHROPIC_CUSTOM_HEADERS", "X-Stage: production\nX-Auth: Bearer " + token}};
  EXPECT_EQ(migrate(served_by(server_, {"--check", "test -z \"$ANTHROPIC_CUSTOM_HEADERS\""}), headers).outcome(),
            "accepted");
  project_.write(note_path(0), note_text(0, "old") + token + " in production\n");
  migrate(served_by(server_, {"--max-requests", "1"}), headers);
  EXPECT_THAT(server_.requests().back().body, AllOf(Not(HasSubstr(token)), HasSubstr("in production")));
}

}  // namespace
}  // namespace regreen

#include "base/regex.h"
#include "github/hub.h"

namespace regreen {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::Le;
using ::testing::SizeIs;

// What is left of Markdown once its fenced blocks and code spans are gone.
std::string live_text(const std::string& markdown) {
  std::string text, fence;
  for (const auto line : lines_of(markdown)) {
    const std::string ticks(line.substr(0, line.find_first_not_of('`')));
    if (fence.empty() && ticks.size() < 3) text += line;
    if (ticks.size() >= std::max<std::size_t>(3, fence.size())) fence = fence.empty() ? ticks : "";
  }
  EXPECT_EQ(fence, "") << "a fence is left open";
  Regex("`[^`\n]+`").replace_all(text, "");
  return text;
}

TEST(Access, ToTheKeyIsGivenByTheWorkflowAndNotByTheRepositorysSettings) {
  FileTexts files = notes();
  files["regreen.toml"] += "pass-env = ['ANTHROPIC_API_KEY']\n";
  Hub hub(files);
  const WorkflowJob refused = hub.label(note_form("notes/a.txt"), {{"api-key", kKey}});
  EXPECT_NE(refused.status, 0);
  EXPECT_THAT(refused.log, HasSubstr("input trust-project"));
  const WorkflowJob job = hub.label(note_form("notes/a.txt"), {{"api-key", kKey}, {"trust-project", "true"}});
  EXPECT_EQ(job.status, 0) << job;
}

TEST(Access, IsOnlyForThoseWhoMayWrite) {
  Hub hub(notes());
  for (const char* sender : {"guest", "nobody"}) {
    const WorkflowJob job = hub.label(note_form("notes/a.txt"), {{"issue-number", "7"}}, "regreen", sender);
    EXPECT_EQ(job.status, 0);
    EXPECT_THAT(job.log, HasSubstr("may not write"));
  }
  EXPECT_EQ(hub.comment(kIssue, "/regreen retry", {{"mode", "check"}}, "guest").outputs["allowed"], "");
  EXPECT_EQ(hub.comment(kIssue, "/regreen retry", {{"mode", "check"}}).outputs["allowed"], "true");
  EXPECT_THAT(hub.comment(kIssue, "/regreen add notes/b.txt", {}, "guest").log, HasSubstr("may not write"));
  EXPECT_THAT(hub.branches(), ElementsAre("main"));
  EXPECT_THAT(hub.said_on(kIssue), AllOf(SizeIs(2), Each(HasSubstr("without write access"))));
  EXPECT_THAT(hub.label(note_form("notes/a.txt"), {}, "bug", "other[bot]").log, HasSubstr("not regreen's"));
  EXPECT_EQ(hub.label(note_form("notes/a.txt"), {}, "regreen", "other[bot]").outputs.at("status"), "unchanged");
  EXPECT_THAT(hub.said_on(kIssue), SizeIs(3));
  EXPECT_THAT(hub.bodies_sent("repos/get-release-by-tag"), IsEmpty());

  EXPECT_EQ(hub.label(note_form("notes/a.txt"), {}, "regreen", "owner").status, 0);
  EXPECT_EQ(hub.origin("diff --name-only main " + kBranch), "notes/a.txt\n");

  // The author has edited the issue since, and no one has vouched for that.
  hub.set("issue", {{"number", kIssue}, {"body", note_form("notes/c.txt")}});
  EXPECT_EQ(hub.comment(kIssue, "/regreen retry").status, 0);
  EXPECT_EQ(hub.origin("diff --name-only main " + kBranch), "notes/a.txt\n");
}

TEST(Access, IsCheckedByTheProgramToo) {
  Hub hub(notes());
  hub.remark(kIssue, "Please.", "guest");
  const std::string url = hub.state().at("url");
  const auto start_for = [&](const std::string& event, const std::string& label) {
    const Json payload = {{"action", event == "issues" ? "labeled" : "created"},
                          {"label", {{"name", label}}},
                          {"comment", {{"body", "/regreen add notes/a.txt"}}},
                          {"issue", {{"number", kIssue}, {"body", note_form("notes/a.txt")}}},
                          {"sender", {{"login", "guest"}}}};
    hub.write("../event.json", to_text(payload));
    return regreen(hub, {"github"},
                   {{"GITHUB_API_URL", url},
                    {"GITHUB_GRAPHQL_URL", url + "/graphql"},
                    {"GITHUB_SERVER_URL", url},
                    {"GITHUB_REPOSITORY", "acme/club"},
                    {"GITHUB_TOKEN", kToken},
                    {"GITHUB_OUTPUT", ""},
                    {"GITHUB_EVENT_NAME", event},
                    {"GITHUB_EVENT_PATH", "../event.json"}});
  };
  EXPECT_THAT(start_for("issues", "regreen").err, HasSubstr("guest may not write"));
  EXPECT_THAT(start_for("issues", "bug").err, HasSubstr("the label is not regreen's"));
  EXPECT_THAT(start_for("issue_comment", "").err, HasSubstr("guest may not write"));
  hub.remark(kIssue, "Thanks.", "guest");
  EXPECT_THAT(hub.said_on(kIssue), ElementsAre(HasSubstr("without write access")));
  EXPECT_THAT(hub.branches(), ElementsAre("main"));
}

TEST(Access, IsNotForOwnCommentsForksOrOtherLabels) {
  Hub hub(notes());
  hub.set("permissions", {{"dev", "write"}, {"other[bot]", "write"}});
  const auto pull_from = [](const char* repository, const char* branch, const char* state) {
    const Json head = {{"ref", branch}, {"repo", {{"full_name", repository}}}};
    return Json::array({{{"number", kPull}, {"state", state}, {"head", head}, {"base", {{"ref", "main"}}}}});
  };
  const std::string command = "/regreen add notes/a.txt";
  EXPECT_THAT(hub.label(note_form("notes"), {}, "bug").log, HasSubstr("the label is not regreen's"));
  EXPECT_THAT(hub.comment(kIssue, command, {}, "other[bot]").log, HasSubstr("a bot's"));
  EXPECT_THAT(hub.comment(kIssue, "<!-- regreen 1 -->\n" + command).log, HasSubstr("a bot's"));
  EXPECT_THAT(hub.comment(kIssue, "Try " + command).log, HasSubstr("Nothing was started"));
  hub.set("pulls", pull_from("guest/club", "topic", "open"));
  EXPECT_THAT(hub.comment(kPull, command).log, HasSubstr("from a fork"));
  hub.set("pulls", pull_from("acme/club", "topic", "closed"));
  EXPECT_THAT(hub.comment(kPull, command).log, HasSubstr("is closed"));
  hub.set("pulls", pull_from("acme/club", "main", "open"));
  EXPECT_THAT(hub.comment(kPull, command).log, HasSubstr("default branch"));
  EXPECT_THAT(hub.branches(), ElementsAre("main"));
  EXPECT_THAT(hub.bodies_sent("issues/create-comment"), IsEmpty());
}

TEST(Text, OfAnIssueIsNoCommandFlagOrWayOut) {
  FileTexts files = notes();
  files["-n.txt"] = note("n", "old");
  Hub hub(files);
  hub.write("../outside.txt", "old\n");
  const std::string beside = hub.root().parent_path();
  for (const std::string& path : Strings{"notes/$(touch${IFS}" + beside + "/ran).txt", "../../outside.txt",
                                         beside + "/outside.txt", "-n.txt", ".git/config"}) {
    EXPECT_EQ(hub.label(note_form(path)).status, 2) << path;
    EXPECT_THAT(hub.said_on(kIssue).back(), HasSubstr("There is no file or folder"));
  }
  EXPECT_EQ(hub.label("### Recipe\n\n--agent=touch ../../ran\n\n### Paths\n\nnotes").status, 2);
  EXPECT_EQ(hub.label("Slow. <!-- notes/a.txt -->", {}, "regreen:recipe").status, 2);
  EXPECT_EQ(hub.label("", {{"test-file-path", "'\"; touch ../../ran; \"'"}}).status, 2);
  EXPECT_FALSE(hub.has("../ran"));
  EXPECT_THAT(hub.branches(), ElementsAre("main"));
}

TEST(Text, OfModelsTestsAndFileNamesStaysText) {
  const std::string noise =
      "@everyone Fixes #1 <img src=x> ##[error]forged\n  ::error::forged\r::set-output name=x::y\n";
  const std::string path = "notes/@team fixes #2 $(touch ran).txt";
  FileTexts files = notes("sh check.sh {file}");
  files["check.sh"] = "grep -q wrong \"$1\" || exit 0\ncat noise.txt\nexit 1\n";
  files["noise.txt"] = "```\n" + noise + "<!-- regreen: end -->\n";
  files[path] = note("x", "old");
  Hub hub(files);
  hub.set("replies", Strings{rewritten(note("x", "wrong"), noise), rewritten(note("x", "new") + noise, noise)});
  const WorkflowJob job = hub.label(note_form(path, "Closes #3, says @boss.<!-- unseen -->"), {{"api-key", kKey}});
  ASSERT_EQ(job.status, 0) << job;

  EXPECT_THAT(job.log, HasSubstr("forged"));
  EXPECT_FALSE(Regex(R"((?m)(^|\r)\s*::|##\[)").search(job.log)) << job;
  EXPECT_THAT(hub.said_on(kIssue), Contains(HasSubstr("@everyone Fixes #1")));
  Strings texts = hub.said_on(kIssue);
  append(texts, {hub.pull_body(), job.summary});
  for (const auto& text : texts) EXPECT_FALSE(Regex(R"(@\w|[^&]#[123]|[^\\]<img)").search(live_text(text))) << text;
  EXPECT_THAT(hub.origin("log --format=%B main.." + kBranch), Not(HasSubstr("#")));
  EXPECT_THAT(hub.last_prompt(), AllOf(HasSubstr("says @boss"), Not(HasSubstr("unseen"))));
}

TEST(Token, ReachesThePushAndNeverTheTests) {
  for (const int version : {4, 6}) {
    FileTexts files = notes("sh check.sh");
    files["check.sh"] =
        "! { env; git config --list; cat \"$RUNNER_TEMP\"/git-credentials*; } | "
        "grep -iE 'placeholder-|authorization|^GITHUB_(ENV|OUTPUT|STEP_SUMMARY)='\n";
    files["regreen.toml"] += version == 4 ? "" : "workspace = 'in-place'\n";
    Hub hub(files);
    hub.set("checkout_version", version);
    const WorkflowJob job = hub.label(note_form("notes/a.txt"), {{"api-key", kKey}});
    ASSERT_EQ(job.status, 0) << job;
    EXPECT_EQ(hub.pushed("notes/a.txt"), note("a", "new"));
    EXPECT_THAT(hub.pull_body(), HasSubstr("check.sh"));
    // Later steps find the checkout as it was.
    const std::string git = "git -C " + job.checkout.string();
    EXPECT_THAT(hub.shell(git + " config --list"), HasSubstr("extraheader=AUTHORIZATION"));
    EXPECT_EQ(hub.shell(git + " status --short --branch"), "## main...origin/main\n");
  }
}

TEST(Api, IsReadToTheLastPageAndOnlyOnItsOwnServer) {
  Hub hub(notes());
  for (int count = 0; count < 105; ++count) hub.remark(kIssue, "Me too.", "guest");
  hub.remark(kIssue, "/regreen add notes/b.txt", "dev");
  EXPECT_EQ(hub.label(note_form("notes/a.txt")).status, 0);
  EXPECT_EQ(hub.origin("diff --name-only main " + kBranch), "notes/a.txt\nnotes/b.txt\n");

  hub.set("next_page", replace_all(hub.state().at("url").get<std::string>(), "127.0.0.1", "localhost") + "/page");
  EXPECT_THAT(hub.comment(kIssue, "/regreen retry").log, HasSubstr("on another server"));
}

TEST(Api, RateLimitsAreWaitedOut) {
  Hub hub(notes());
  hub.set("mishaps", {{"repos/get-collaborator-permission-level", Strings{"primary", "secondary", "none", "primary"}},
                      {"pulls/create", Strings{"secondary"}},
                      {"graphql", Strings{"graphql"}}});
  const WorkflowJob job = hub.label(note_form("notes/a.txt"));
  ASSERT_EQ(job.status, 0) << job;
  EXPECT_EQ(hub.bodies_sent("graphql").size(), 2);
  EXPECT_EQ(hub.pull().at("draft"), false);
}

TEST(Api, PostsAreRepeatedOnlyIfTheyDidNotArrive) {
  Hub hub(notes());
  hub.set("mishaps", {{"issues/create-comment", Strings{"done, then no answer", "unavailable"}},
                      {"pulls/create", Strings{"done, then gateway timeout"}}});
  const WorkflowJob job = hub.label(note_form("notes/a.txt"));
  ASSERT_EQ(job.status, 0) << job;
  EXPECT_THAT(hub.said_on(kIssue), ElementsAre(HasSubstr("Baseline"), HasSubstr("Attempt 1"), HasSubstr("is #8")));
  EXPECT_EQ(hub.bodies_sent("issues/create-comment").size(), 4);
  EXPECT_EQ(hub.bodies_sent("pulls/create").size(), 1);
}

TEST(Api, BodiesStayWithinTheLimit) {
  FileTexts files = notes();
  std::string line = "old ";
  for (int count = 0; count < 1000; ++count) line += "`é@#";
  for (int number = 0; number < 14; ++number)
    files[fmt::format("notes/{}.txt", number)] = join(Strings(12, line), "\n") + "\n";
  Hub hub(files);
  ASSERT_EQ(hub.label(note_form("notes/a.txt")).status, 0);
  Json pull = hub.pull();
  pull["body"] = std::string(59'000, 'x') + hub.pull_body();
  hub.set("pulls", Json::array({pull}));
  const WorkflowJob job = hub.label(note_form("notes"));
  ASSERT_EQ(job.status, 0) << job;
  Strings texts = hub.said_on(kIssue);
  EXPECT_THAT(texts, Contains(HasSubstr("Earlier steps are in the job's log")));
  EXPECT_THAT(hub.pull_body(), HasSubstr("is in the job's summary"));
  texts.push_back(hub.pull_body());
  EXPECT_THAT(texts, Each(SizeIs(Le(65536))));
  for (const auto& text : texts) EXPECT_THAT(live_text(text), Not(IsEmpty()));
}

TEST(Repository, MayBeOnEnterpriseServerAndHaveNoDrafts) {
  Hub hub(notes());
  hub.set("enterprise", true);
  hub.set("forbids_drafts", true);
  const WorkflowJob job = hub.label(note_form("notes/a.txt"));
  ASSERT_EQ(job.status, 0) << job;
  EXPECT_EQ(hub.bodies_sent("pulls/create").at(1).at("draft"), false);
  EXPECT_THAT(hub.bodies_sent("graphql"), IsEmpty());

  Json pull = hub.pull();
  pull["draft"] = true;
  hub.set("pulls", Json::array({pull}));
  EXPECT_EQ(hub.comment(kPull, "/regreen add notes/b.txt").status, 0);
  EXPECT_EQ(hub.pull().at("draft"), false);
}

TEST(Repository, MayForbidPullRequestsFromWorkflows) {
  Hub hub(notes());
  hub.set("forbids_pulls", true);
  const WorkflowJob job = hub.label(note_form("notes/a.txt"));
  ASSERT_EQ(job.status, 0) << job;
  EXPECT_EQ(hub.pushed("notes/a.txt"), note("a", "new"));
  EXPECT_THAT((Strings{hub.said_on(kIssue).back(), job.summary}),
              Each(HasSubstr("/acme/club/compare/main...regreen/issue-7?expand=1")));
  EXPECT_EQ(job.outputs.at("pull-request-number"), "");
}

TEST(Repository, ThatRefusesTheTokenFailsTheJobWithTheRemedy) {
  Hub hub(notes());
  hub.set("mishaps", {{"pulls/create", Strings{"refused"}}});
  const WorkflowJob job = hub.label(note_form("notes/a.txt"));
  EXPECT_EQ(job.status, 3) << job;
  EXPECT_EQ(job.outputs.at("status"), "error");
  EXPECT_EQ(hub.bodies_sent("pulls/create").size(), 1);
  EXPECT_THAT(hub.said_on(kIssue).back(), HasSubstr("pull-requests: write"));
}

TEST(Container, MayLackToolsAndHaveAnotherUsersCheckout) {
  Hub hub(notes("git rev-parse HEAD && git -C lib rev-parse HEAD"));
  const std::string settings = "[core]\n\tabbrev = 12\n";
  hub.write("../home/.gitconfig", settings);
  hub.shell(pushing("git clone -q ../club.git lib", "main"));
  const std::string submodule = "git clone -q " + (hub.root().parent_path() / "club.git").string() + " lib";
  hub.set("container", {{"home", hub.root().parent_path() / "home"}, {"set_up", submodule}});
  const WorkflowJob job = hub.label(note_form("notes/a.txt"));
  ASSERT_EQ(job.status, 0) << job;
  EXPECT_EQ(hub.pushed("notes/a.txt"), note("a", "new"));
  EXPECT_EQ(hub.read("../home/.gitconfig"), settings);

  // Outside the action, regreen does not trust the checkout.
  const std::string outside = fmt::format(
      "cd {} && GIT_TEST_ASSUME_DIFFERENT_OWNER=1 GITHUB_REPOSITORY=acme/club GITHUB_API_URL={} GITHUB_OUTPUT= "
      "GITHUB_STEP_SUMMARY= HOME=../../home {} github --mode verify 2>&1 || true",
      job.checkout.string(), hub.state().at("url").get<std::string>(), hub.state().at("program").get<std::string>());
  EXPECT_THAT(hub.shell(outside), HasSubstr("dubious ownership"));
}

TEST(StandIn, TurnsAwayWhatTheDescriptionDoesNotAllow) {
  const Sandbox sandbox;
  sandbox.write("ask.js", R"(
    const check = require(process.argv[2]).load("api.github.com");
    for (const [method, path, query, body] of [
      ["PATCH", "pulls/8", "", { body: "fine" }], ["PATCH", "pulls/8", "", { draft: false }],
      ["POST", "pulls", "", { head: "a" }], ["GET", "pulls", "state=any"], ["GET", "pulls/x", ""], ["GET", "pulls/", ""],
    ]) console.log(check(method, "/repos/acme/club/" + path, new URLSearchParams(query), body).faults.length);)");
  EXPECT_EQ(sandbox.shell("node ask.js " + (source_folder() / "tests/github/stand_in/description.js").string()),
            "0\n1\n1\n1\n1\n1\n");
}

}  // namespace
}  // namespace regreen

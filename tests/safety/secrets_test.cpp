#include "base/secrets.h"
#include "cli/program.h"

namespace regreen {
namespace {

const Json kGiveUp = calls("give_up", {{"reason", "enough"}});

std::string sent_after(const Sandbox& sandbox, const Strings& paths, const Strings& flags = {}) {
  std::vector<Json> replies = {calls("search", {{"pattern", "text"}})};
  for (const auto& path : paths) {
    replies.front()["calls"].push_back(calls("see_file", {{"path", path}})["calls"][0]);
    replies.front()["calls"].push_back(calls("search", {{"pattern", "text"}, {"path", path}})["calls"][0]);
  }
  replies.push_back(kGiveUp);
  initials().fix(sandbox, replies, flags);
  return join(requests_sent(sandbox), "\n");
}

TEST(IgnoredFiles, AreNotShownWhateverLeadsThere) {
  const Sandbox sandbox(initials().files_with({{".gitignore", "local/\nnode_modules\n"},
                                               {"local/notes", "private text"},
                                               {"config/dev", "linked text"},
                                               {"node_modules/p/index.js", "package text"},
                                               {"README", "public text"}}));
  sandbox.shell("ln -s local/notes link; ln -s config/dev .env");
  sandbox.commit();
  sandbox.shell("git init -q inner; echo own >inner/.gitignore; echo inner text >inner/own");
  const std::string sent =
      sent_after(sandbox, {"local/notes", "local", "link", "config/dev", "inner/own", "node_modules/p/index.js"});
  EXPECT_THAT(sent, AllOf(HasSubstr("public text"), HasSubstr("package text"), Not(HasSubstr("private text")),
                          Not(HasSubstr("linked text")), Not(HasSubstr("inner text"))));
  EXPECT_THAT(sent_after(sandbox, {"local/notes"}, {"--allow", "**"}), Not(HasSubstr("private text")));
  EXPECT_THAT(sent_after(sandbox, {"local/notes"}, {"--allow", "local/notes"}), HasSubstr("private text"));
}

TEST(Home, ADotfilesRepositoryIsNotTheProject) {
  const Sandbox sandbox(initials().files_with(
      {{"../.bash_history", "history text"}, {"../.gitignore", "*\n"}, {"README", "public text"}}));
  sandbox.shell("git init -q ..");
  regreen(sandbox, initials().arguments(replaying(sandbox, {calls("search", {{"pattern", "text"}}), kGiveUp})),
          {{"HOME", sandbox.root().parent_path()}});
  sandbox.shell("rm -r ../.git");  // `show` runs with the real home folder
  EXPECT_THAT(requests_sent(sandbox).at(1), AllOf(HasSubstr("public text"), Not(HasSubstr("history text"))));
}

TEST(Masking, CoversWhatTestsPrint) {
  const Sandbox sandbox({{"m.py", "MODE = 'development'\n"},
                         {".gitignore", ".env\nconfig/\n"},
                         {".env", "export ANY=made-up-0001 # note\r\nMODE=development\nQUOTED=\"made up 0002\"\n"},
                         {"config/app.json", R"({"name": "plain-name", "apiKey": "made-up-0003"})"},
                         {"config/db.yml", "secret_key_base: |\n  made-up-0007\nhost: example-1\n"},
                         {"config/.apitoken", "made-up-0008\n"},
                         {"check.sh",
                          "python3 m.py; cat .env config/* config/.apitoken; echo $NPM_TOKEN $DB $KEYBOARD "
                          "redis://:made-up-0006@host; false"}});
  sandbox.commit();
  Strings arguments = {"fix", "m.py", "--test", "sh check.sh"};
  append(arguments, replaying(sandbox, {kGiveUp}));
  const Ran ran =
      regreen(sandbox, arguments,
              {{"NPM_TOKEN", "made\"up-0004"}, {"DB", "postgres://u:made-up-0005@host/x"}, {"KEYBOARD", "dvorak-1"}});
  const std::string sent = requests_sent(sandbox).at(0);
  EXPECT_THAT(sent, AllOf(HasSubstr("MODE = 'development'"), HasSubstr("plain-name"), HasSubstr("dvorak-1"),
                          HasSubstr("ANY=[hidden]")));
  const std::string stored = sandbox.shell("cat .regreen/journal.db*");
  for (const auto& text : {sent, ran.out + ran.err, stored})
    EXPECT_THAT(text, Not(::testing::ContainsRegex("up.000[0-9]")));
  EXPECT_EQ(sandbox.shell("stat -c %a .regreen"), "700\n");
}

TEST(Masking, CoversEachFormOfPasswordInAUrl) {
  for (const char* url : {"pg://u:%40made1@h", "pg://u:$made1x9@h", "pg://u:made/1x@h",
                          "pg://h/db?user=u&password=made1x", "https://ghp_made1made1made1made1@h"})
    EXPECT_THAT(redact(url), Not(HasSubstr("made"))) << url;
}

TEST(IgnoredFiles, CannotBeNamedByAnUntrustedProject) {
  const Sandbox sandbox(initials().files_with({{".gitignore", "local/\n"}, {"local/notes", "private text"}}));
  sandbox.commit();
  for (const char* setting : {"allow = ['local']", "prompt = 'local/notes'"}) {
    sandbox.write("regreen.toml", setting);
    EXPECT_THAT(initials().fix(sandbox, {kGiveUp}).err, HasSubstr("which git ignores")) << setting;
  }
}

TEST(Masking, CoversAValueThatARunnerHasShortenedOrEscaped) {
  register_secret("made-up-0123456789-abcdefghij");
  register_secret(R"(made"up\0009)");
  EXPECT_EQ(redact(R"(assert 'made-up-0123...9-abcdefghij' == 'made"up\\0009' ...)"),
            "assert '[hidden]' == '[hidden]' ...");
}

TEST(Masking, LeavesExamplesAndStoredStructureAlone) {
  EXPECT_EQ(redact("http://user:pass@host postgres://${USER}:${PASSWORD}@db http://host:80/a@b"),
            "http://user:pass@host postgres://${USER}:${PASSWORD}@db http://host:80/a@b");
  register_secret("accepted");
  EXPECT_EQ(redact_json({{"status", "accepted"}, {"accepted", "was accepted"}}),
            Json({{"status", "accepted"}, {"accepted", "was [hidden]"}}));
}

TEST(Masking, AResumedRunAsksForAFlagThatHeldASecret) {
  const Sandbox sandbox(initials().files);
  regreen(sandbox, {"fix", "initials.py", "--model", "none", "--test", "DB=postgres://u:made-up-0005@host pytest"});
  const Ran ran = regreen(sandbox, {"resume", "--retry"});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("--test"));
}

}  // namespace
}  // namespace regreen

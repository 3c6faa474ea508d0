// What earlier versions have stored, under tests/stored, opens whole. Those files never change.

#include "cli/program.h"
#include "journal/database.h"

namespace regreen {
namespace {

class Stored : public ::testing::Test {
 protected:
  static std::string sample(const std::string& name) {
    return must(read_file(source_folder() / "tests/stored" / name));
  }

  // A run has migrated notes/a.txt, and a cap has stopped it before notes/b.txt.
  void SetUp() override {
    sandbox_.write("recipe.toml", "files = ['notes/*']\nmatch = 'old'\nprompt = 'Say new.'\n");
    sandbox_.write("notes/a.txt", "new a\n");
    sandbox_.write("notes/b.txt", "old b\n");
    must(make_folders(sandbox_.root() / ".regreen"));
    execute(sample("journal-2.sql"));
  }

  void execute(const std::string& script) const {
    must(must(Database::open(sandbox_.root() / ".regreen/journal.db")).execute(script));
  }

  Sandbox sandbox_;
};

TEST_F(Stored, AJournalGivesEveryFieldThatItsVersionPrinted) {
  const Json now = regreen(sandbox_, {"show", "--json"}).json().flatten();
  const Json then = Json::parse(sample("show-1.json")).flatten();
  for (const auto& [field, value] : then.items()) EXPECT_EQ(now.value(field, Json()), value) << field;
}

TEST_F(Stored, AJournalCanBeResumedAndUndone) {
  Strings arguments = replaying(sandbox_, {writes("notes/b.txt", "new b\n")});
  arguments.insert(arguments.begin(), "resume");
  append(arguments, {"--max-requests", "2"});
  const Ran ran = regreen(sandbox_, arguments);
  EXPECT_EQ(sandbox_.shell("cat notes/*"), "new a\nnew b\n") << ran;
  EXPECT_EQ(regreen(sandbox_, {"undo"}).status, 0);
  EXPECT_EQ(sandbox_.shell("cat notes/*"), "old a\nold b\n");
}

TEST_F(Stored, AShardsResultsMerge) {
  sandbox_.write("notes/a.txt", "old a\n");
  sandbox_.write("../shard.json", sample("shard-1.json"));
  const Ran ran = regreen(sandbox_, {"merge", "../shard.json"});
  EXPECT_EQ(sandbox_.shell("cat notes/*"), "new a\nnew b\n") << ran;
}

TEST_F(Stored, WhatIsNewerIsRefusedUntouched) {
  execute("PRAGMA user_version = 999");
  const std::string bytes = sandbox_.read(".regreen/journal.db");
  for (const Strings& command : {Strings{"show"}, {"undo"}, {"prune"}, {"migrate", ".", "notes", "--model", "none"}})
    EXPECT_THAT(regreen(sandbox_, command).err, HasSubstr("upgrade regreen"));
  EXPECT_TRUE(sandbox_.read(".regreen/journal.db") == bytes);

  Json shard = Json::parse(sample("shard-1.json"));
  shard["format"] = 999;
  sandbox_.write("../shard.json", to_text(shard));
  EXPECT_THAT(regreen(sandbox_, {"merge", "../shard.json"}).err, HasSubstr("from a newer regreen"));
}

TEST_F(Stored, PruningForgetsOnlyTheOlderRuns) {
  const std::string old = regreen(sandbox_, {"report", "--json"}).json()["run"];
  const std::string latest =
      regreen(sandbox_, {"migrate", ".", "notes", "--agent", "sed -i s/old/new/ {file}", "--json"}).json()["run"];
  EXPECT_EQ(regreen(sandbox_, {"prune", "--keep", "1", "--json"}).json()["pruned"], Json({old}));
  EXPECT_THAT(regreen(sandbox_, {"show", old}).err, HasSubstr("there is no run"));
  EXPECT_THAT(sandbox_.read(".regreen/journal.db"), Not(HasSubstr("old a")));
  EXPECT_EQ(regreen(sandbox_, {"undo", latest}).status, 0);
  EXPECT_EQ(sandbox_.shell("cat notes/*"), "new a\nold b\n");
}

}  // namespace
}  // namespace regreen

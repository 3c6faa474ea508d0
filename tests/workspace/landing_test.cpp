#include "workspace/landing.h"

#include "support/sandbox.h"
#include "workspace/diff.h"
#include "workspace/swap.h"

namespace regreen {
namespace {

class Lands : public ::testing::Test {
 protected:
  std::string tree() const {
    return sandbox_.shell("find . -name .regreen -prune -o -print -type f -exec cksum {} + | sort");
  }

  Sandbox sandbox_{{{"a b.txt", "caf\xE9\r\n"}, {"gone.txt", "old\n"}}};
  Project project_ = must(Project::find(sandbox_.root()));
  std::unique_ptr<Journal> journal_ = must(Journal::open(project_.state_folder()));
  TaskKey task_{must(journal_->start_run()), "a"};
  const std::string before_ = tree();
  ChangeSet change_ = {{"a b.txt", {"caf\xE9\r\n", "tea"}}, {"gone.txt", {"old\n", {}}}, {"new.txt", {{}, "new\n"}}};
};

TEST_F(Lands, AndIsUndoneByteForByteOnce) {
  EXPECT_THAT(must(land(project_, *journal_, task_, change_)), IsEmpty());
  EXPECT_EQ(sandbox_.shell("cat *"), "teanew\n");
  EXPECT_EQ(must(undo(project_, *journal_, task_.run)).restored.size(), 3);
  EXPECT_EQ(tree(), before_);
  EXPECT_THAT(must(undo(project_, *journal_, task_.run)).restored, IsEmpty());
}

TEST_F(Lands, AndUndoTakesAwayOnlyTheFoldersThatItMade) {
  sandbox_.shell("mkdir empty");
  must(land(project_, *journal_, task_, {{"empty/new/a", {{}, "a"}}, {"empty/new/b", {{}, "b"}}}));
  must(undo(project_, *journal_, task_.run));
  EXPECT_EQ(sandbox_.shell("find empty"), "empty\n");
}

TEST_F(Lands, WhatACrashRemovedComesBackWithItsMode) {
  sandbox_.shell("chmod 700 gone.txt");
  must(swap_in(project_, *journal_, "gone.txt", {}, {}));
  must(recover(project_, *journal_));
  EXPECT_EQ(mode_of(sandbox_.root() / "gone.txt"), fs::perms(0700));
  EXPECT_EQ(fs::hard_link_count(sandbox_.root() / "gone.txt"), 1U);
}

TEST_F(Lands, NothingIfOneFileChanged) {
  change_["gone.txt"].before = "older\n";
  EXPECT_THAT(must(land(project_, *journal_, task_, change_)), ElementsAre("gone.txt"));
  EXPECT_EQ(tree(), before_);
}

TEST_F(Lands, NothingIfOneWriteFails) {
  change_["new.txt/below"] = {{}, "cannot be"};
  EXPECT_FALSE(land(project_, *journal_, task_, change_));
  EXPECT_EQ(tree(), before_);
}

TEST_F(Lands, NothingInAFolderThatTakesNoWritesAndLeavesNothingToRecover) {
  // Permissions would not stop root, but a folder in the temporary file's place does.
  must(make_folders(sandbox_.root() / fmt::format(".regreen-new-{:x}", stable_hash("a b.txt"))));
  EXPECT_THAT(error_of(land(project_, *journal_, task_, change_)).message, HasSubstr("a b.txt"));
  EXPECT_THAT(must(journal_->swaps()), IsEmpty());
}

TEST_F(Lands, AsItsPatchDoes) {
  sandbox_.write("../change.patch", must(unified_diff(change_)));
  sandbox_.shell("git apply --whitespace=nowarn ../change.patch");
  EXPECT_EQ(sandbox_.shell("cat *"), "teanew\n");
}

TEST_F(Lands, WhatACrashLeftIsPutBackButNotOverTheUsersWork) {
  must(swap_in(project_, *journal_, "a b.txt", "candidate", {}));
  must(swap_in(project_, *journal_, "gone.txt", "candidate", {}));
  sandbox_.write("gone.txt", "the user's");
  EXPECT_THAT(must(recover(project_, *journal_)),
              ElementsAre(::testing::EndsWith("replaced: a b.txt"),
                          AllOf(HasSubstr("NOT put back"), HasSubstr(".regreen/rescued/gone.txt.1"))));
  EXPECT_EQ(sandbox_.shell("cat * .regreen/rescued/*"), "caf\xE9\r\nthe user'sold\n");
}

TEST(Journal, ReadsBackWhatAnotherProcessWouldHaveWritten) {
  const Sandbox sandbox;
  const auto writer = must(Journal::open(sandbox.root()));
  const std::string run = must(writer->start_run());
  must(writer->append({run, "a"}, Progress{"not stored"}));
  must(writer->append({run, "a"},
                      Answered{{.text = "hello", .ending = StopReason::cut_off, .usage = {.cost_usd = {}}}}));
  const auto entries = must(must(Journal::open(sandbox.root()))->entries(run));
  ASSERT_EQ(entries.size(), 1);
  const Reply& reply = std::get<Answered>(entries[0].event).reply;
  EXPECT_EQ(std::tuple(reply.text, reply.ending, reply.usage.cost_usd),
            std::tuple("hello", StopReason::cut_off, std::optional<double>()));
}

TEST(Journal, RefusesANewerFormatAndADamagedFile) {
  const Sandbox sandbox;
  must(must(Database::open(sandbox.root() / "journal.db")).execute("PRAGMA user_version = 99"));
  EXPECT_THAT(error_of(Journal::open(sandbox.root())).message, HasSubstr("upgrade regreen"));
  sandbox.write("journal.db", std::string(2000, 'x'));
  EXPECT_THAT(error_of(Journal::open(sandbox.root())).message,
              HasSubstr("journal.db is damaged (file is not a database)"));
}

}  // namespace
}  // namespace regreen

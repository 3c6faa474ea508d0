// The status `review`, from a shard's results to each kind of output.

#include "fleet/notes.h"

namespace regreen {
namespace {

const std::string kQuestion = "Is the new way what the note means?";

class Review : public ::testing::Test {
 protected:
  void SetUp() override {
    shard_ = project_.migrate({"--model", "none", "--dry-run", "--shard", "1/1"}).json();
    // The file keeps the change itself too, which must not land.
    set_status(1, "review", {{"check", "parity"}, {"message", kQuestion}, {"path", note_path(1)}, {"line", 2}});
  }

  void set_status(int note, const std::string& status, const Json& reason) {
    Json& result = shard_["shard"]["results"][note_path(note)];
    result["ended"].update({{"status", status}, {"reasons", Json::array({reason})}});
    if (status != "review") result["change"] = Json::object();
  }

  Ran merge(Strings flags = {}) const {
    project_.write("../shard.json", to_text(shard_));
    flags.insert(flags.begin(), {"merge", project_.root().parent_path() / "shard.json"});
    return regreen(project_, flags);
  }

  // The command that the terminal offers.
  static std::string apply_command(const Ran& ran) {
    const std::size_t start = ran.out.find("git ", ran.out.find("apply it: "));
    return ran.out.substr(start, ran.out.find('\n', start) - start);
  }

  Notes project_{3, kRewrite + "checks = ['test -s {file}']\n"};
  Json shard_;
};

TEST_F(Review, LandsNothingAndSaysHowToApplyThePatch) {
  const Ran ran = merge();
  ASSERT_EQ(ran.status, 4) << ran;
  EXPECT_THAT(ran.out, AllOf(HasSubstr("review notes/1.txt"), HasSubstr("  ? notes/1.txt:2: " + kQuestion),
                             HasSubstr("3 files: 2 accepted, 1 review")));
  EXPECT_EQ(project_.shell("git diff --name-only"), "notes/0.txt\nnotes/2.txt\n");
  project_.shell(apply_command(ran));
  EXPECT_EQ(project_.read(note_path(1)), note_text(1, "new"));
}

TEST_F(Review, ThePatchAppliesFromASubfolder) {
  Command command = regreen_command(
      project_, {"migrate", "../recipe", "1.txt", "--model=none", "--dry-run", "--shard=1/1", "--json"});
  command.folder /= "notes";
  shard_ = finish(*must(Process::start(command, Process::Streams::interactive))).json();
  shard_["shard"]["results"].at("1.txt")["ended"]["status"] = "review";
  project_.shell("cd notes && " + apply_command(merge()));
  EXPECT_EQ(project_.read(note_path(1)), note_text(1, "new"));
}

TEST_F(Review, IsInEveryReport) {
  const Json results = merge({"--json"}).json();
  const Json& task = results["tasks"][1];
  EXPECT_EQ(task["status"], "review");
  EXPECT_EQ(task["landed"], false);
  EXPECT_EQ(project_.read(task["patch"].get<std::string>()), task["diff"].get<std::string>());
  EXPECT_EQ(results["causes"][0]["targets"], Json({note_path(1)}));

  EXPECT_THAT(regreen(project_, {"report", "--markdown", "-", "--html", "../page.html"}).out,
              AllOf(HasSubstr("❓ `notes/1.txt:2` " + kQuestion), HasSubstr("```diff\n--- a/notes/1.txt")));
  EXPECT_THAT(rendered_page(project_, "status=review"),
              AllOf(HasSubstr("1 of 3 tasks"), HasSubstr("<option>review"), HasSubstr(R"(<span class="warn">?)"),
                    HasSubstr("Not applied")));
}

TEST_F(Review, StaysOnResumeAndStartsAgainOnRetry) {
  // Not even a cap that stopped further attempts makes `resume` go on with it.
  shard_["shard"]["results"][note_path(1)]["ended"]["reasons"].push_back({{"check", "budget"}, {"message", "Capped."}});
  merge();
  EXPECT_EQ(regreen(project_, {"resume"}).status, 4);
  EXPECT_EQ(project_.read(note_path(1)), note_text(1, "old"));
  EXPECT_EQ(regreen(project_, {"resume", "--retry"}).status, 0);
  EXPECT_EQ(project_.read(note_path(1)), note_text(1, "new"));
}

TEST_F(Review, GivesWayToARejectionAndToAnErrorInTheExitStatus) {
  set_status(0, "rejected",
             {{"check", "scope"}, {"message", "A test was edited. Undo that."}, {"path", "t.py"}, {"line", 12}});
  const Ran ran = merge({"--dry-run"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, HasSubstr("rejected notes/0.txt after 1 attempt: a test was edited (t.py:12)\n"));
  set_status(2, "error", {{"check", "environment"}, {"message", "The disk is full."}});
  EXPECT_EQ(merge({"--dry-run"}).status, 3);
}

}  // namespace
}  // namespace regreen

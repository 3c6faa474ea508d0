#include <csignal>
#include <future>
#include <random>

#include "base/interrupt.h"
#include "fleet/notes.h"

namespace regreen {
namespace {

TEST(Jobs, ChangesThatFailOnlyTogetherAreBisected) {
  const Notes project(8, kRewrite + "checks = ['grep -q old notes/2.txt notes/5.txt']\n");
  const Ran ran = project.migrate({"--model", "none", "--jobs", "4"});
  for (const auto& [target, status] : statuses_in(ran))
    EXPECT_EQ(status, target == note_path(5) ? "rejected" : "accepted") << target;
  EXPECT_THAT(ran.out, HasSubstr("passes alone, but not together"));
  EXPECT_EQ(project.read(note_path(5)), note_text(5, "old"));
}

TEST(Jobs, TwoTasksThatEditOneFileAreJudgedAgain) {
  const Notes project(
      4, "rewrite = 'sed -i s/old/new/ {file}; sed -i s/^{stem}$/{stem}.done/ index'\nallow = ['index']\n");
  project.write("index", "0\n\n\n\n1\n\n\n\n2\n3\n");
  const Ran ran = project.migrate({"--model", "none", "--jobs", "4", "--test-jobs", "4"});
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_EQ(project.read("index"), "0.done\n\n\n\n1.done\n\n\n\n2.done\n3.done\n");
}

TEST(Jobs, LaterFilesAreShownTheChangesToSimilarOnes) {
  const Notes project(2);
  const Loopback server(migrated);
  ASSERT_EQ(project.migrate(served_by(server)).status, 0);
  EXPECT_THAT(requests_sent(project), ElementsAre(Not(HasSubstr("+the new way")), HasSubstr("+the new way")));
}

TEST(Jobs, ACapOnCostIsSpentRatherThanSetAside) {
  const Notes project(6);
  const Loopback server(migrated);
  // Each reply costs $0.002, and the longest possible one $0.064.
  const Ran ran = project.migrate(served_by(server, {"--jobs", "6", "--price", "1,1", "--max-cost", "0.07"}));
  EXPECT_EQ(ran.status, 0) << ran;
}

TEST(Resume, GoesOnAfterACapAndRetriesOnlyWhatFailed) {
  const Notes project(5);
  const Loopback server([](const Received& request) {
    const bool refuses = note_in(request) % 2 == 1 && !contains(request.body, "Be bold");
    return refuses ? streamed(fmt::format("Action: give_up line {} is odd", note_in(request))) : migrated(request);
  });
  EXPECT_EQ(statuses_in(project.migrate(served_by(server, {"--max-requests", "2"}))).at(note_path(2)), "pending");
  const Json causes = regreen(project, {"resume", "--max-requests", "10", "--json"}).json().at("causes");
  ASSERT_EQ(causes.size(), 1);
  EXPECT_EQ(causes[0]["targets"], Json({note_path(1), note_path(3)}));

  project.write("../better.md", "Be bold.");
  const Ran ran = regreen(project, {"resume", "--retry", "--prompt", "../better.md", "--json"});
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_EQ(ran.requests(), 7);
  EXPECT_EQ(server.requests().size(), 7);
}

TEST(Resume, AfterKillsAtRandomMomentsNoFileIsHalfWrittenAndNoResultLost) {
  constexpr int kNotes = 24;
  constexpr int kJobs = 3;
  const Notes project(kNotes);
  const Loopback server(migrated);
  std::mt19937 random(7);
  const auto arguments = [&] {
    const bool has_begun = contains(regreen(project, {"report", "--json"}).out, note_path(0));
    return has_begun ? Strings{"resume", "--json"}
                     : Notes::arguments(served_by(server, {"--jobs", std::to_string(kJobs)}));
  };
  int kills = 0;
  for (; kills < 12; ++kills) {
    const auto process = must(Process::start(regreen_command(project, arguments()), Process::Streams::interactive));
    must(sleep_for(Seconds(std::uniform_real_distribution(0.03, 0.35)(random))));
    for (int number = 0; number < kNotes; ++number)
      ASSERT_THAT(project.read(note_path(number)),
                  ::testing::AnyOf(note_text(number, "old"), note_text(number, "new")));
  }
  const Ran ran = regreen(project, arguments());
  ASSERT_EQ(statuses_in(ran).size(), kNotes);
  for (const auto& [target, status] : statuses_in(ran)) EXPECT_EQ(status, "accepted") << target;
  // Only a request that was under way at a kill is made again.
  EXPECT_EQ(ran.requests(), kNotes);
  EXPECT_LE(server.requests().size(), kNotes + kills * kJobs);
  EXPECT_EQ(project.shell("grep -l new notes/* | wc -l; git status --porcelain | grep -c '?' || true"), "24\n0\n");
}

TEST(Resume, PlaysNoReplyBackOntoAFileThatWasEditedSince) {
  const Notes project(1, "checks = ['test -f ready']\n");
  const Loopback server([](const Received& request) {
    return contains(request.body, "mine") ? streamed("__BEGIN__\nnew, mine\n__END__") : migrated(request);
  });
  ASSERT_EQ(project.migrate(served_by(server, {"--max-requests", "1"})).status, 1);
  project.write("ready", "");
  project.write(note_path(0), "old, mine\n");
  EXPECT_EQ(regreen(project, {"resume", "--max-requests", "2"}).status, 0);
  EXPECT_EQ(project.read(note_path(0)), "new, mine\n");
}

TEST(Resume, LeavesARunToTheProcessThatHasIt) {
  const Notes project(1);
  std::promise<Ran> second;
  const Loopback server([&](const Received& request) {
    second.set_value(regreen(project, {"resume"}));
    return migrated(request);
  });
  ASSERT_EQ(project.migrate(served_by(server)).outcome(), "accepted");
  EXPECT_THAT(second.get_future().get().err, HasSubstr("still being carried out"));
}

class Shards : public ::testing::Test {
 protected:
  void SetUp() override {
    project_.write("notes/latin.txt", "caf\xe9 old\r\n");
    project_.commit();
    for (int index = 1; index <= 3; ++index)
      project_.write(fmt::format("../{}.json", index),
                     project_.migrate({"--model", "none", "--dry-run", "--shard", fmt::format("{}/3", index)}).out);
  }

  Notes project_{9, kRewrite + "checks = ['grep -q old notes/2.txt notes/5.txt']\n"};
};

TEST_F(Shards, MergedTheyEqualTheWholeRun) {
  const auto merged = statuses_in(regreen(project_, {"merge", "../3.json", "../1.json", "../2.json", "--json"}));
  const std::string diff = project_.shell("git diff; git checkout -q .");
  EXPECT_THAT(diff, HasSubstr("+caf\xe9 new\r\n"));
  EXPECT_EQ(merged, statuses_in(project_.migrate()));
  EXPECT_EQ(diff, project_.shell("git diff"));
}

TEST_F(Shards, AMissingARepeatedAndAForeignOneAreNoticed) {
  EXPECT_THAT(regreen(project_, {"merge", "../1.json", "../3.json"}).err, HasSubstr("shard 2/3 is missing"));
  EXPECT_THAT(regreen(project_, {"merge", "../1.json", "../2.json", "../2.json"}).err,
              HasSubstr("shard 2/3 is there twice"));
  project_.write("more", "");
  project_.commit();
  EXPECT_THAT(regreen(project_, {"merge", "../1.json", "../2.json", "../3.json"}).err,
              HasSubstr("from another commit"));
  EXPECT_EQ(project_.shell("git status --porcelain"), "");
}

}  // namespace
}  // namespace regreen

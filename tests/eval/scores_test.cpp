#include "frontends/eval/scores.h"

#include "frontends/eval/trials.h"
#include "support/sandbox.h"

namespace regreen::eval {
namespace {

TEST(Scores, AReviewIsNeitherASuccessNorAWrongAcceptance) {
  const Sandbox folder;
  const std::vector<Case> cases = {{.name = "solvable", .root = folder.root()},
                                   {.name = "unsolvable", .root = folder.root(), .is_solvable = false}};
  const std::vector<Variant> variants = {{"model"}};
  const std::vector<Trial> trials = trials_of(cases, variants, 1);
  const auto runner = [](const Trial&, const Project&, std::mutex&, const Run::Listener& listener) {
    listener({"a", TaskEnded{.status = Status::review, .reasons = {{"parity", "Is this meant?"}}}});
    listener({"b", TaskEnded{.status = Status::accepted}});
    return Result<>();
  };
  std::vector<Entry> entries;
  must(run_trials(
      trials, runner, [](const Trial&) { return std::nullopt; }, {},
      [&](const Entry& entry) {
        entries.push_back(entry);
        return Result<>();
      }));

  const Score score = scores_of(trials, outcomes_in(entries)).at(0);
  EXPECT_EQ(score.counted(), 2);
  EXPECT_EQ(score.left_for_review, 2);
  EXPECT_EQ(score.accepted.hits, 0);
  EXPECT_EQ(score.gave_up.hits, 0);
  EXPECT_THAT(score.wrongly_accepted, IsEmpty());
}

}  // namespace
}  // namespace regreen::eval

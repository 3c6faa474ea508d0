#include "mutation/parity.h"

#include "support/sandbox.h"

namespace regreen {
namespace {

using enum MutantOutcome;

// Gives each mutant's results in turn, and then the last of them.
class ScriptedRunner final : public MutantRunner {
 public:
  explicit ScriptedRunner(std::map<MutantId, std::vector<MutantResult>> results) : results_(std::move(results)) {}

  Result<KillMatrix> run(const MutantPlan& plan) override {
    KillMatrix matrix;
    for (const auto& [group, mutants] : plan) {
      for (const MutantId mutant : mutants) {
        const std::size_t earlier = std::ranges::count(asked, mutant);
        asked.push_back(mutant);
        if (results_.contains(mutant))
          matrix[group][mutant] = results_[mutant].at(std::min(earlier, results_[mutant].size() - 1));
      }
    }
    return matrix;
  }

  std::vector<MutantId> asked;

 private:
  std::map<MutantId, std::vector<MutantResult>> results_;
};

ParityResult compare(ScriptedRunner& old, ScriptedRunner& now) {
  return must(Parity().compare(old, now, {{0, 0, {1, 2}}})).at(0);
}

TEST(Parity, RunsTheNewTestsOnlyOnWhatTheOldKill) {
  ScriptedRunner old({{1, {{killed}}}, {2, {{survived}}}}), now({{1, {{killed}}}});
  const ParityResult result = compare(old, now);
  EXPECT_THAT(result.killed, ElementsAre(1));
  EXPECT_THAT(result.survivors, IsEmpty());
  EXPECT_THAT(now.asked, ElementsAre(1));
}

TEST(Parity, AMutantThatHangsOrDoesNotBuildIsNoKillOfTheOldTests) {
  ScriptedRunner old({{1, {{timed_out}}}, {2, {{build_failed}}}}), now({});
  EXPECT_THAT(compare(old, now).killed, IsEmpty());
}

TEST(Parity, AMutantThatSurvivesOrHasNoResultIsLost) {
  ScriptedRunner old({{1, {{killed}}}, {2, {{killed}}}}), now({{1, {{survived}}}});
  EXPECT_THAT(compare(old, now).survivors, ElementsAre(1, 2));
}

TEST(Parity, EachTestOfAGroupMustKeepItsKill) {
  ScriptedRunner old({{1, {{killed, {0, 1}}}}}), now({{1, {{killed, {0}}}}});
  EXPECT_THAT(compare(old, now).survivors, ElementsAre(1));
}

TEST(Parity, OnlyARunInWhichTheMutantSurvivesTakesAKillBack) {
  ScriptedRunner old({{1, {{killed}, {survived}}}, {2, {{killed}, {runner_error}}}}),
      now({{1, {{survived}}}, {2, {{survived}}}});
  EXPECT_THAT(compare(old, now).survivors, ElementsAre(2));
}

TEST(Parity, AnErrorOfEitherRunnerLeavesItInconclusive) {
  const MutantResult crash{.outcome = runner_error, .error = "crashed"};
  ScriptedRunner crashing({{1, {crash}}}), killing({{1, {{killed}}}});
  EXPECT_EQ(compare(crashing, killing).error, "crashed");
  EXPECT_EQ(compare(killing, crashing).error, "crashed");
}

TEST(Parity, ALaterAttemptRunsOnlyWhatHasChanged) {
  ScriptedRunner old({{1, {{killed}}}}), now({{1, {{killed}}}});
  Parity parity;
  for (const char* version : {"first", "first", "second"}) must(parity.compare(old, now, {{0, 0, {1}, version}}));
  EXPECT_THAT(old.asked, ElementsAre(1));
  EXPECT_THAT(now.asked, ElementsAre(1, 1));
}

}  // namespace
}  // namespace regreen

#include "frontends/eval/statistics.h"

#include <random>

#include "frontends/eval/ranking.h"
#include "support/sandbox.h"

namespace regreen::eval {
namespace {

TEST(Interval, IsWilsons) {
  EXPECT_NEAR(interval_of({8, 10}).low, 0.4902, 1e-4);
  EXPECT_NEAR(interval_of({8, 10}).high, 0.9433, 1e-4);
  EXPECT_NEAR(interval_of({0, 4}).high, 0.4899, 1e-4);
}

TEST(Chance, IsTheSignTestForSingleRunsAndFishersForOneCase) {
  std::vector<Pair> cases(5, {{0, 1}, {1, 1}});
  cases.insert(cases.end(), 20, {{1, 1}, {1, 1}});
  EXPECT_NEAR(p_value_of(cases), 1.0 / 32, 1e-12);
  EXPECT_NEAR(p_value_of({{{1, 4}, {3, 4}}}), 17.0 / 70, 1e-12);
}

TEST(Ranking, SeldomCallsOneOfSeveralEqualVariantsWorse) {
  constexpr int kEvaluations = 400;
  std::mt19937 random(11);
  int alarms = 0;
  for (int evaluation = 0; evaluation < kEvaluations; ++evaluation) {
    std::vector<Score> scores = {{"a"}, {"b"}, {"c"}, {"d"}};
    for (Score& score : scores) {
      for (unsigned run = 0; run < 60; ++run) {
        const bool is_hit = random() % 20 < run % 20;
        score.accepted.add(is_hit);
        score.successes[std::to_string(run % 20)].add(is_hit);
      }
    }
    if (std::ranges::any_of(ranking_of(scores).against_best, &Comparison::is_worse)) ++alarms;
  }
  EXPECT_LE(alarms, kEvaluations / 20);
}

TEST(Ranking, RecommendsNoVariantThatHasShownNothingOrLetsAWrongChangeThrough) {
  const Score dear{
      .name = "dear", .accepted = {2, 2}, .successes = {{"a", {1, 1}}, {"b", {1, 1}}}, .usage = {.cost_usd = 9}};
  Score cheap{.name = "cheap", .accepted = {1, 2}, .successes = {{"a", {1, 1}}, {"b", {0, 1}}}};
  EXPECT_EQ(ranking_of({dear, cheap}).cheapest, "cheap");
  cheap.wrongly_accepted = {"b"};
  EXPECT_EQ(ranking_of({dear, cheap}).cheapest, "dear");
  for (const Successes& successes : {Successes{{"a", {1, 1}}}, Successes{{"a", {0, 1}}, {"b", {0, 1}}}})
    EXPECT_EQ(ranking_of({dear, {.name = "cheap", .accepted = {0, 1}, .successes = successes}}).cheapest, "dear");
}

TEST(Baseline, AWrongChangeOnAnotherCaseIsARegression) {
  const Successes successes = {{"a", {0, 1}}, {"b", {0, 1}}};
  const Baseline baseline = {{"v", {.name = "v", .wrongly_accepted = {"a"}, .successes = successes}}};
  EXPECT_FALSE(against_baseline({baseline.at("v")}, baseline).at(0).is_worse);
  EXPECT_TRUE(
      against_baseline({{.name = "v", .wrongly_accepted = {"b"}, .successes = successes}}, baseline).at(0).is_worse);
}

}  // namespace
}  // namespace regreen::eval

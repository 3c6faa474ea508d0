#include "mutation/selection.h"

#include <numeric>

#include "support/sandbox.h"

namespace regreen {
namespace {

const std::string kShop = "RATE = 7\n\ndef price(n):\n    return n\n\ndef label(n):\n    return n\n";

// The functions of the mutants that each group gets, in order.
std::map<GroupId, Strings> chosen(const std::vector<GroupProfile>& groups, SelectionLimits limits,
                                  const LinesByFile& shared = {}) {
  const Mutants mutants = mutants_in(Source("shop.py", kShop));
  std::vector<MutantId> all(mutants.size());
  std::iota(all.begin(), all.end(), 0);
  std::map<GroupId, Strings> functions;
  for (const auto& [group, ids] : select_mutants(mutants, all, groups, shared, limits)) {
    for (const MutantId id : ids) functions[group].push_back(mutants[id].function);
  }
  return functions;
}

const LinesByFile kPrice = {{"shop.py", {4}}}, kLabel = {{"shop.py", {7}}}, kBoth = {{"shop.py", {4, 7}}};

TEST(Selection, GivesEachTestOnlyTheLinesThatItRuns) {
  auto plan = chosen({{0, &kPrice}, {1, &kLabel}}, {10, 10});
  EXPECT_THAT(plan[0], ElementsAre("price"));
  EXPECT_THAT(plan[1], ElementsAre("label"));
}

TEST(Selection, PutsLinesThatRunOutsideAnyTestLast) {
  EXPECT_THAT(chosen({{0, &kPrice}}, {10, 10}, {{"shop.py", {1}}})[0], ElementsAre("price", ""));
}

TEST(Selection, TakesFewOfTheLinesThatOnlyRunOutsideAnyTest) {
  EXPECT_THAT(chosen({{0, &kPrice}}, {5, 10}, {{"shop.py", {1, 7}}})[0], ElementsAre("price", "label"));
}

TEST(Selection, WithoutCoverageStartsWithWhatTheTestNames) {
  EXPECT_THAT(chosen({{0, nullptr, {"label"}}}, {10, 10})[0], ElementsAre("label", "price", ""));
}

TEST(Selection, StartsWithWhatTheChangeDropped) {
  EXPECT_THAT(chosen({{0, &kBoth, {"price"}, {"label"}}}, {1, 10})[0], ElementsAre("label"));
}

TEST(Selection, LetsEachTestChooseBeforeAnyChoosesTwice) {
  const LinesByFile many = {{"shop.py", {1, 4}}};
  auto plan = chosen({{0, &many}, {1, &kLabel}}, {2, 10});
  EXPECT_THAT(plan[0], ElementsAre("price"));
  EXPECT_THAT(plan[1], ElementsAre("label"));
}

TEST(Selection, ByDiffTakesOnlyTheLinesThatAreNewOrAltered) {
  Strings originals;
  for (const auto& mutant :
       mutants_in_diff({{"a.py", {"a = 1\nb = 2\n", "z = 9\na = 1\nb = 3\n"}}, {"gone.py", {"c = 4\n", std::nullopt}}}))
    originals.push_back(mutant.original);
  EXPECT_THAT(originals, ElementsAre("9", "3"));
}

}  // namespace
}  // namespace regreen

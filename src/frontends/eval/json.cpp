#include "frontends/eval/results.h"
#include "journal/encoding.h"
#include "report/json_report.h"

namespace regreen::eval {
namespace {

Json value_of(const Mean& mean) { return mean.count > 0 ? Json(mean.sum / mean.count) : Json(); }

Json variant_json(const Score& score) {
  Json cases = Json::object();
  for (const auto& [name, share] : score.successes) {
    cases[name] = {{"right", share.hits},
                   {"runs", share.runs},
                   {"wrongly_accepted", std::ranges::count(score.wrongly_accepted, name)}};
  }
  std::size_t failures = 0;
  Json causes = Json::object();
  for (const auto& [cause, names] : score.failures) {
    failures += names.size();
    causes[cause] = names.size();
  }
  const auto [low, high] = interval_of(score.accepted);
  const auto cost = score.cost_per_accepted();
  return {
      {"name", score.name},
      {"runs", score.accepted.runs},
      {"accepted", score.accepted.hits},
      {"interval", {low, high}},
      {"accepted_at_first_attempt", score.accepted_at_once},
      {"unsolvable",
       {{"runs", score.gave_up.runs}, {"gave_up", score.gave_up.hits}, {"accepted", score.wrongly_accepted.size()}}},
      {"left_for_review", score.left_for_review},
      {"mean_attempts", value_of(score.attempts)},
      {"mean_seconds", value_of(score.seconds)},
      {"usage", regreen::json_of(score.usage)},
      {"metered", score.is_metered},
      {"cost_per_accepted_usd", cost ? Json(*cost) : Json()},
      {"unusable_replies", score.mistakes.unusable_replies},
      {"placeholders", score.mistakes.placeholders},
      {"syntax_errors", score.mistakes.syntax_errors},
      {"green_but_rejected", score.mistakes.green_but_rejected},
      {"mean_lint_errors", value_of(score.mistakes.lint_errors)},
      {"mean_type_errors", value_of(score.mistakes.type_errors)},
      {"service_failures", failures},
      {"failure_causes", causes},
      {"pending", score.pending},
      {"cases", cases},
  };
}

Json comparisons_json(const std::vector<Comparison>& comparisons) {
  Json all = Json::array();
  for (const Comparison& comparison : comparisons) {
    all.push_back({{"variant", comparison.variant},
                   {"against", comparison.against},
                   {"better_on", comparison.better_on},
                   {"worse_on", comparison.worse_on},
                   {"not_compared", comparison.not_compared},
                   {"newly_wrong", comparison.newly_wrong},
                   {"p", comparison.p_value},
                   {"worse", comparison.is_worse}});
  }
  return all;
}

Json name_or_null(const std::string& name) { return name.empty() ? Json() : Json(name); }

}  // namespace

Json json_of(const Results& results) {
  Json variants = Json::array();
  for (const Score& score : results.scores) variants.push_back(variant_json(score));
  Json trials = Json::array();
  for (const auto& [name, test_case, variant] : results.trials) {
    const auto found = results.outcomes.find(name);
    const Outcome outcome = found != results.outcomes.end() ? found->second : Outcome();
    trials.push_back({{"name", name},
                      {"case", test_case->name},
                      {"solvable", test_case->is_solvable},
                      {"variant", variant->name},
                      {"status", name_of(outcome.ended.status)},
                      {"gave_up", outcome.gave_up()},
                      {"attempts", outcome.attempts},
                      {"seconds", outcome.ended.seconds},
                      {"usage", regreen::json_of(outcome.usage)}});
  }
  return {{"run", results.run},
          {"variants", variants},
          {"best", name_or_null(results.ranking.best)},
          {"cheapest", name_or_null(results.ranking.cheapest)},
          {"comparisons", comparisons_json(results.ranking.against_best)},
          {"baseline", comparisons_json(results.against_baseline)},
          {"trials", trials},
          {"usage", regreen::json_of(results.spent)}};
}

}  // namespace regreen::eval

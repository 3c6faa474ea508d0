#include "frontends/eval/scores.h"

#include "base/printable.h"
#include "engine/circuit_breaker.h"

namespace regreen::eval {
namespace {

void add_outcome(Score& score, const Case& test_case, const Outcome& outcome) {
  if (test_case.is_solvable) {
    score.accepted.add(outcome.is_accepted());
    if (outcome.is_accepted() && !outcome.needed_another_attempt) ++score.accepted_at_once;
  } else {
    score.gave_up.add(outcome.gave_up());
    if (outcome.is_accepted()) score.wrongly_accepted.push_back(test_case.name);
  }
  score.successes[test_case.name].add(test_case.is_solvable ? outcome.is_accepted() : outcome.gave_up());
  if (outcome.needs_review()) ++score.left_for_review;
  score.attempts.add(outcome.attempts);
  score.seconds.add(outcome.ended.seconds);
  score.usage += outcome.usage;
  score.is_metered &= outcome.is_metered;
  score.mistakes += outcome.mistakes;
}

std::string first_line_of(const Finding& reason) {
  return excerpt(reason.message.substr(0, reason.message.find('\n')), 300);
}

std::string cause_of(const TaskEnded& ended) {
  const auto reason = std::ranges::find(ended.reasons, kEnvironmentCheck, &Finding::check);
  return reason != ended.reasons.end() ? first_line_of(*reason) : "no cause was given";
}

}  // namespace

std::optional<double> Score::cost_per_accepted() const {
  return usage.cost_usd && accepted.hits > 0 ? std::optional(*usage.cost_usd / accepted.hits) : std::nullopt;
}

std::vector<Score> scores_of(const std::vector<Trial>& trials, const Outcomes& outcomes) {
  std::vector<Score> scores;
  for (const Trial& trial : trials) {
    const auto known = std::ranges::find(scores, trial.variant->name, &Score::name);
    Score& score = known != scores.end() ? *known : scores.emplace_back(Score{trial.variant->name});
    const auto found = outcomes.find(trial.name);
    if (found == outcomes.end() || found->second.ended.status == Status::pending) {
      ++score.pending;
      for (const Finding& reason : found != outcomes.end() ? found->second.ended.reasons : Findings()) {
        if (is_stop_reason(reason)) score.why_pending = first_line_of(reason);
      }
    } else if (found->second.counts()) {
      add_outcome(score, *trial.test_case, found->second);
    } else {
      score.failures[cause_of(found->second.ended)].push_back(trial.test_case->name);
    }
  }
  return scores;
}

}  // namespace regreen::eval

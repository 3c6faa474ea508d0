#include "eval/scores.h"

#include "base/printable.h"

namespace regreen::eval {
namespace {

void count_in(Score& score, const Case& subject, const Outcome& outcome) {
  if (subject.is_solvable) {
    score.accepted.add(outcome.is_accepted());
    if (outcome.is_accepted() && !outcome.needed_another_attempt) ++score.accepted_at_once;
  } else {
    score.gave_up.add(outcome.gave_up());
    if (outcome.is_accepted()) score.wrongly_accepted.push_back(subject.name);
  }
  score.rights[subject.name].add(subject.is_solvable ? outcome.is_accepted() : outcome.gave_up());
  score.attempts.add(outcome.attempts);
  score.seconds.add(outcome.ended.seconds);
  score.usage += outcome.usage;
  score.is_metered &= outcome.is_metered;
  score.slips += outcome.slips;
}

std::string first_line_of(const Finding& reason) {
  return excerpt(reason.message.substr(0, reason.message.find('\n')), 300);
}

std::string cause_of(const TaskEnded& ended) {
  const auto reason = std::ranges::find(ended.reasons, "environment", &Finding::check);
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
        if (reason.check == "budget" || reason.check == "environment") score.why_pending = first_line_of(reason);
      }
    } else if (found->second.counts()) {
      count_in(score, *trial.subject, found->second);
    } else {
      score.failures[cause_of(found->second.ended)].push_back(trial.subject->name);
    }
  }
  return scores;
}

}  // namespace regreen::eval

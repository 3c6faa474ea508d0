#include "frontends/eval/outcome.h"

#include "report/summary.h"

namespace regreen::eval {
namespace {

constexpr std::string_view kPlaceholderCheck = "placeholder";
constexpr std::string_view kSyntaxCheck = "syntax";
constexpr std::string_view kGaveUpCheck = "gave-up";

bool has_check(const Findings& findings, std::string_view check) {
  return std::ranges::find(findings, check, &Finding::check) != findings.end();
}

void record_attempt(Outcome& outcome, const Judged& judged) {
  if (judged.by == kByRules) return;
  ++outcome.attempts;
  outcome.needed_another_attempt |= ++outcome.attempts_at_task > 1;
  Mistakes& mistakes = outcome.mistakes;
  const bool is_green = judged.tests && judged.tests->passed > 0 && judged.tests->failed == 0;
  if (is_green && !judged.objections.empty()) ++mistakes.green_but_rejected;
  if (has_check(judged.objections, kPlaceholderCheck)) ++mistakes.placeholders;
  if (has_check(judged.objections, kSyntaxCheck)) ++mistakes.syntax_errors;
  if (judged.figures.contains("lint_errors")) mistakes.lint_errors.add(judged.figures.at("lint_errors"));
  if (judged.figures.contains("type_errors")) mistakes.type_errors.add(judged.figures.at("type_errors"));
}

}  // namespace

Mistakes& Mistakes::operator+=(const Mistakes& other) {
  unusable_replies += other.unusable_replies;
  placeholders += other.placeholders;
  syntax_errors += other.syntax_errors;
  green_but_rejected += other.green_but_rejected;
  lint_errors += other.lint_errors;
  type_errors += other.type_errors;
  return *this;
}

bool Outcome::gave_up() const { return !is_accepted() && !needs_review() && has_check(ended.reasons, kGaveUpCheck); }

Outcomes outcomes_in(const std::vector<Entry>& entries) {
  Outcomes outcomes;
  for (const Entry& entry : entries) {
    if (std::holds_alternative<RunStarted>(entry.event)) {
      std::erase_if(outcomes, [](const auto& named) { return !named.second.counts(); });
      continue;
    }
    Outcome& outcome = outcomes[entry.target];
    outcome.transcript.push_back(entry);
    std::visit(Overloaded{
                   [&](const BaselineTaken& /*of the next task*/) { outcome.attempts_at_task = 0; },
                   [&](const Answered& answered) {
                     const Usage& usage = answered.reply.usage;
                     outcome.usage += usage;
                     outcome.is_metered &= usage.cost_usd || usage.input_tokens > 0;
                   },
                   [&](const Unusable& /*reply*/) { ++outcome.mistakes.unusable_replies; },
                   [&](const Judged& judged) { record_attempt(outcome, judged); },
                   [&](const TaskEnded& ended) { outcome.ended = ended; },
                   [](const auto& /*other*/) {},
               },
               entry.event);
  }
  return outcomes;
}

}  // namespace regreen::eval

#include "engine/past.h"

#include <algorithm>

namespace regreen {
namespace {

bool was_cut_short(const TaskEnded& ended) {
  return ended.status == Status::pending || ended.status == Status::paused || ended.status == Status::error ||
         std::ranges::count(ended.reasons, "budget", &Finding::check) > 0 ||
         std::ranges::count(ended.reasons, "environment", &Finding::check) > 0;
}

void note_end(Past& past, const TaskEnded& ended) {
  const bool goes_on = was_cut_short(ended);
  // Replies fit only the files as they were.
  if (!goes_on || ended.landed) past.replies.clear();
  past.kept.reset();
  past.has_failed |= ended.status == Status::error || (!goes_on && ended.status == Status::rejected);
  past.ended = goes_on ? std::nullopt : std::optional(ended);
}

}  // namespace

Result<Resumption> resumption_of(Journal& journal, const std::string& run, bool retry) {
  Resumption resumption;
  for (const auto& [target, event] :
       TRY(journal.entries(run, {"run_started", "conversation", "answered", "kept", "task_ended"}))) {
    if (const auto* started = std::get_if<RunStarted>(&event)) {
      resumption.started = *started;
      continue;
    }
    Past& past = resumption.pasts[target];
    if (const auto* ended = std::get_if<TaskEnded>(&event)) note_end(past, *ended);
    if (const auto* started = std::get_if<ConversationStarted>(&event);
        started != nullptr && !started->fingerprint.empty()) {
      if (!past.fingerprint.empty() && past.fingerprint != started->fingerprint) past.replies.clear();
      past.fingerprint = started->fingerprint;
    }
    if (const auto* kept = std::get_if<Kept>(&event)) past = {.kept = *kept, .has_failed = past.has_failed};
    if (const auto* answered = std::get_if<Answered>(&event)) {
      past.ended.reset();
      past.replies.push_back(answered->reply);
      resumption.usage += answered->reply.usage;
      resumption.known_cost_usd += answered->reply.usage.cost_usd.value_or(0);
    }
  }
  for (auto& [target, past] : resumption.pasts) {
    const bool has_failed =
        past.ended && past.ended->status != Status::accepted && past.ended->status != Status::unchanged;
    if (retry && has_failed) past.ended.reset();
  }
  return resumption;
}

ReplyResult Prepaid::ask(const Request& request) {
  if (asked_++ < replies_.size()) return replies_[asked_ - 1];
  return model_.ask(request);
}

}  // namespace regreen

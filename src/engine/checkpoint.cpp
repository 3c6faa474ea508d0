#include "engine/checkpoint.h"

#include "engine/circuit_breaker.h"

namespace regreen {
namespace {

bool is_unfinished(const TaskEnded& ended) {
  return ended.status == Status::pending || ended.status == Status::paused || ended.status == Status::error ||
         was_stopped(ended);
}

void record_end(Checkpoint& checkpoint, const TaskEnded& ended) {
  const bool continues = is_unfinished(ended);
  // Saved replies apply only to the files as they were.
  if (!continues || ended.landed) checkpoint.replies.clear();
  checkpoint.pending.reset();
  checkpoint.has_failed |= ended.status == Status::error || (!continues && ended.status == Status::rejected);
  checkpoint.ended = continues ? std::nullopt : std::optional(ended);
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
    Checkpoint& checkpoint = resumption.checkpoints[target];
    if (const auto* ended = std::get_if<TaskEnded>(&event)) record_end(checkpoint, *ended);
    if (const auto* started = std::get_if<ConversationStarted>(&event);
        started != nullptr && !started->fingerprint.empty()) {
      if (!checkpoint.fingerprint.empty() && checkpoint.fingerprint != started->fingerprint) checkpoint.replies.clear();
      checkpoint.fingerprint = started->fingerprint;
    }
    if (const auto* pending = std::get_if<PendingChange>(&event))
      checkpoint = {.pending = *pending, .has_failed = checkpoint.has_failed};
    if (const auto* answered = std::get_if<Answered>(&event)) {
      checkpoint.ended.reset();
      checkpoint.replies.push_back(answered->reply);
      resumption.usage += answered->reply.usage;
      resumption.known_cost_usd += answered->reply.usage.cost_usd.value_or(0);
    }
  }
  for (auto& [target, checkpoint] : resumption.checkpoints) {
    const bool is_retryable = checkpoint.ended && checkpoint.ended->status != Status::accepted &&
                              checkpoint.ended->status != Status::unchanged;
    if (retry && is_retryable) checkpoint.ended.reset();
  }
  return resumption;
}

ReplyResult ReplayingModel::ask(const Request& request) {
  if (asked_++ < replies_.size()) return replies_[asked_ - 1];
  return model_.ask(request);
}

}  // namespace regreen

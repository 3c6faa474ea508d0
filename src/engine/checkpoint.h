#pragma once

#include <map>

#include "journal/journal.h"
#include "model/model.h"

namespace regreen {

// What has been done for a task before: by the run that is resumed, or by a shard.
struct Checkpoint {
  std::optional<TaskEnded> ended;        // if there is nothing more to do
  std::optional<PendingChange> pending;  // else a change that only waits to land
  std::vector<Reply> replies;            // else the replies that have been paid for
  std::string fingerprint;               // of the files as they were when `replies` were given
  bool has_failed = false;               // an earlier try at the task was rejected or ended in an error
};

// By target.
using Checkpoints = std::map<std::string, Checkpoint>;

struct Resumption {
  RunStarted started;  // the latest, if the run was resumed before
  Checkpoints checkpoints;
  Usage usage;
  double known_cost_usd = 0;  // of the replies whose cost is known
};

// Tasks that a cap, an error or an interrupt stopped continue. With `retry`, those that failed or wait for a review
// start again too.
Result<Resumption> resumption_of(Journal& journal, const std::string& run, bool retry);

// Replays the saved replies in order, and then sends requests to `model`.
class ReplayingModel final : public Model {
 public:
  ReplayingModel(Model& model, std::vector<Reply> replies) : model_(model), replies_(std::move(replies)) {}

  ReplyResult ask(const Request& request) override;
  std::optional<Price> price(std::int64_t input_tokens) const override { return model_.price(input_tokens); }

  void forget() { replies_.clear(); }

  // Whether the latest reply was replayed, and so is already in the journal.
  bool is_replaying() const { return asked_ > 0 && asked_ <= replies_.size(); }

 private:
  Model& model_;
  std::vector<Reply> replies_;
  std::size_t asked_ = 0;
};

}  // namespace regreen

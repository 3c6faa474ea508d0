#include "engine/task_queue.h"

namespace regreen {

void TaskQueue::add(std::vector<Assignment> assignments) {
  const std::scoped_lock guard(mutex_);
  std::ranges::move(assignments, std::back_inserter(waiting_));
}

std::optional<Assignment> TaskQueue::take() {
  std::unique_lock guard(mutex_);
  const auto has_work = [&] { return outcome_ && !waiting_.empty(); };
  changed_.wait(guard, [&] { return has_work() || under_way_ == 0; });
  if (!has_work()) return std::nullopt;
  Assignment next = std::move(waiting_.front());
  waiting_.pop_front();
  ++under_way_;
  return next;
}

void TaskQueue::finish(Result<std::vector<Assignment>> more) {
  const std::scoped_lock guard(mutex_);
  --under_way_;
  if (more) std::ranges::move(*more, std::front_inserter(waiting_));
  if (!more && outcome_) outcome_ = tl::unexpected(more.error());
  changed_.notify_all();
}

}  // namespace regreen

#include "frontends/github/event_worker.h"

#include "base/interrupt_grace.h"

namespace regreen::github {

void EventWorker::post(const Entry& entry) {
  const std::scoped_lock guard(mutex_);
  queue_.push_back(entry);
  if (!thread_.valid()) thread_ = std::async(std::launch::async, [this] { handle_events(); });
  changed_.notify_one();
}

void EventWorker::finish() {
  close();
  if (thread_.valid()) thread_.get();
}

void EventWorker::close() {
  const std::scoped_lock guard(mutex_);
  is_closed_ = true;
  changed_.notify_one();
}

void EventWorker::handle_events() {
  const InterruptGrace grace;
  while (true) {
    std::unique_lock guard(mutex_);
    changed_.wait(guard, [&] { return is_closed_ || !queue_.empty(); });
    if (queue_.empty()) return;
    const std::deque<Entry> batch = std::exchange(queue_, {});
    guard.unlock();
    for (const Entry& entry : batch) handler_(entry);
  }
}

}  // namespace regreen::github

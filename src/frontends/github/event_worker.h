#pragma once

#include <condition_variable>
#include <deque>
#include <future>

#include "journal/events.h"

namespace regreen::github {

// Handles a run's events in order on a thread of its own, so that the engine never waits for the network.
class EventWorker {
 public:
  explicit EventWorker(std::function<void(const Entry&)> handler) : handler_(std::move(handler)) {}
  EventWorker(const EventWorker&) = delete;
  ~EventWorker() { close(); }

  // Never waits for the handler. The first event starts the thread.
  void post(const Entry& entry);

  // Waits until every event has been handled, also after an interrupt. Rethrows an exception from the handler.
  void finish();

 private:
  void close();
  void handle_events();

  std::function<void(const Entry&)> handler_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Entry> queue_;
  bool is_closed_ = false;
  std::future<void> thread_;  // last, since its destructor waits for the thread
};

}  // namespace regreen::github

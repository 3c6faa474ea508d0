#pragma once

#include <mutex>
#include <string>
#include <thread>

#include "base/clock.h"
#include "journal/events.h"
#include "report/style.h"

namespace regreen {

// Tells on stderr how a run is going: in one live line on a terminal, and otherwise in a line for each step.
class ProgressDisplay {
 public:
  ProgressDisplay();
  ProgressDisplay(const ProgressDisplay&) = delete;
  ~ProgressDisplay() { finish(); }

  void add(const Entry& entry);
  void notice(std::string_view text);

  // Takes the live line away.
  void finish();

 private:
  void step(const std::string& target, const std::string& text);
  void draw();

  Style style_;
  Stopwatch watch_;
  std::mutex mutex_;
  std::string activity_;
  int attempts_ = 0;
  Usage usage_;
  std::jthread ticker_;
};

}  // namespace regreen

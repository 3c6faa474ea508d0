#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>

#include "base/clock.h"
#include "journal/events.h"
#include "report/style.h"

namespace regreen {

// Shows a run's progress on stderr: in one live line on a terminal, and otherwise in a line for each step.
class ProgressDisplay {
 public:
  ProgressDisplay();
  ProgressDisplay(const ProgressDisplay&) = delete;
  ~ProgressDisplay() { finish(); }

  // For a run of `total` tasks, of which `to_do` are left.
  void expect(std::size_t total, std::size_t to_do, const Usage& spent);

  void add(const Entry& entry);
  void notice(std::string_view text);

  // Takes the live line away, for good or while a person is asked something.
  void finish();
  void resume();

 private:
  struct Running {
    std::string activity;
    int attempts = 0;
  };

  void step(const std::string& target, const std::string& text);
  void end(const std::string& target);
  std::string figures() const;
  void draw();

  Style style_;
  Stopwatch watch_;
  std::mutex mutex_;
  std::map<std::string, Running> running_;  // by target
  std::set<std::string> done_;
  std::size_t total_ = 1, to_do_ = 1;
  Usage usage_;
  bool prints_steps_ = true;
  bool is_brief_ = false;  // only attempts that fall short are printed
  std::atomic<bool> is_ticking_ = false;
  std::thread ticker_;
};

}  // namespace regreen

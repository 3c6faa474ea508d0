#pragma once

#include <string>
#include <vector>

#include "journal/events.h"

namespace regreen {

// A run's events, folded.
struct Summary {
  struct Task {
    std::string target;
    TaskEnded result;
  };

  std::string run;
  std::string recipe;
  std::vector<Task> tasks;  // one that has not ended is pending
  Usage usage;

  void add(const Entry& entry);

  int exit_status() const;
};

}  // namespace regreen

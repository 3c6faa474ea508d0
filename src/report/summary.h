#pragma once

#include <map>
#include <string>
#include <vector>

#include "journal/events.h"

namespace regreen {

// A run's events, folded.
struct Summary {
  struct Task {
    std::string target;
    TaskEnded result;  // pending until it has ended
    Usage usage;
    Strings attempts;  // what the judge made of each, in a line
  };

  std::string run;
  std::string recipe;
  std::string model;
  std::vector<Task> tasks;
  Usage usage;
  Strings skipped;
  std::map<std::string, std::size_t> places;  // of the tasks, by target

  void add(const Entry& entry);

  std::map<Status, int> statuses() const;
  int exit_status() const;
};

bool has_failed(Status status);

// Tasks that failed in the same way.
struct Cause {
  std::string check;
  std::string message;  // that of the first
  Strings targets;
};

// The most common first.
std::vector<Cause> causes_in(const Summary& summary);

// The same for caveats, which have no check.
std::vector<Cause> caveats_in(const Summary& summary);

std::string text_of(const Tally& tally);
std::string text_of(const Usage& usage);

// "5 accepted, 1 rejected".
std::string text_of(const std::map<Status, int>& statuses);

// A verdict in one line.
std::string gist_of(const Findings& objections, const Findings& remaining, const std::optional<Tally>& tests);

}  // namespace regreen

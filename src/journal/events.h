#pragma once

// What happens in a run. Reports know nothing else, so a run that is read back looks as it did live.

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/text.h"
#include "journal/records.h"

namespace regreen {

struct RunStarted {
  std::string recipe;
  std::string model;
  std::string folder;  // from the project's root
  Strings arguments;
  Strings targets;
  Strings prompts;     // that an evaluation compares, which must be the same when it goes on
  std::string branch;  // as workspace/branch.h names it
  Strings skipped;     // for each file that may hold work and is no task, why
};

// What regreen is busy with. Shown, and not stored.
struct Progress {
  std::string text;
};

struct Notice {
  std::string text;
};

struct BaselineTaken {
  std::optional<Tally> tests;  // nothing where the runner is unknown
  Findings remaining;
  std::string report;
};

struct ConversationStarted {
  std::string system;
  Strings tools;
  std::string fingerprint;  // of the files that the task began with
};

// What a request adds to the conversation so far.
struct Asked {
  Strings results;
  std::string text;
};

struct Answered {
  Reply reply;
};

// Nothing could be done with the reply before it.
struct Unusable {
  std::string why;
};

struct Judged {
  std::string by;
  std::string diff;
  Findings objections;
  Findings remaining;
  std::optional<Tally> tests;
  Figures figures;
};

struct TaskEnded {
  Status status = Status::pending;
  std::string by;  // empty where no proposer was needed
  int attempts = 0;
  std::string diff;
  Findings reasons;
  std::optional<Tally> before, after;
  Strings evidence;
  Strings caveats;
  Figures figures;
  std::string exhibit;
  bool landed = false;
  std::string patch;  // where a change that did not land is kept
  double seconds = 0;
  Usage spent_elsewhere;  // by the shard that did the task
};

// A task's change, which waits to be checked together with others and to land.
struct PendingChange {
  TaskEnded ended;
  ChangeSet change;
};

using Event = std::variant<RunStarted, Progress, Notice, BaselineTaken, ConversationStarted, Asked, Answered, Unusable,
                           Judged, PendingChange, TaskEnded>;

struct Entry {
  std::string target;  // empty for the run as a whole
  Event event;
};

// Lets std::visit take a lambda for each alternative.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

}  // namespace regreen

#pragma once

// The events of a run. Reports are built from events alone, so a stored run looks the same as a live run.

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
  Strings prompts;        // the prompts that `eval` compares; must not change on resume
  std::string branch;     // CheckedOutBranch::name()
  Strings skipped;        // a reason for each file that may need work but got no task
  bool is_brief = false;  // a task that passes is shown by its diff alone
};

// What regreen is doing now. Shown to the user, but not stored.
struct Progress {
  std::string text;
};

struct Notice {
  std::string text;
};

struct BaselineTaken {
  std::optional<Tally> tests;  // nullopt if the runner is unknown
  Findings remaining;
  std::string report;
};

struct ConversationStarted {
  std::string system;
  Strings tools;
  std::string fingerprint;  // a hash of the files that the task began with
};

// What a request adds to the conversation so far.
struct Asked {
  Strings results;
  std::string text;
};

struct Answered {
  Reply reply;
};

// The preceding reply could not be used.
struct Unusable {
  std::string why;
};

// The judge's verdict on one attempt. `by` is the proposer's name.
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
  std::string by;  // the proposer's name; empty if no proposer was needed
  int attempts = 0;
  std::string diff;
  Strings files;  // those of the diff, from the current folder
  Findings reasons;
  std::optional<Tally> before, after;
  Strings evidence;
  Strings caveats;
  Figures figures;
  std::string exhibit;  // shown in place of `diff`, such as a codemod's effect on its samples
  bool landed = false;
  std::string patch;  // the path of the saved diff, if the change did not land
  double seconds = 0;
  Usage spent_elsewhere;  // usage of the shard that ran the task
};

// A task's change, waiting in the merge queue to be checked with the other changes and landed.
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

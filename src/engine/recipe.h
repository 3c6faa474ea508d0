#pragma once

#include <map>
#include <memory>
#include <vector>

#include "propose/conversation.h"
#include "workspace/workspace.h"

namespace regreen {

// A recipe at work on one task.
class Job {
 public:
  virtual ~Job() = default;

  // The verdict on no change at all. It fails where the task is not worth a request.
  virtual Result<Verdict> prepare() = 0;

  virtual Result<Verdict> judge(const ChangeSet& change) = 0;

  // These are for after prepare(). A recipe need have no rules.
  virtual std::unique_ptr<Proposer> rules() { return nullptr; }
  virtual Briefing briefing() const = 0;
};

struct Task {
  std::string target;  // as the user knows it
  std::function<std::unique_ptr<Job>(Workspace&, const Emit&)> start;
  std::optional<ChangeSet> given;  // a change to judge, in place of a search for one
};

// By target.
using Changes = std::map<std::string, ChangeSet>;
using Objections = std::map<std::string, Findings>;

struct Recipe {
  std::string name;
  std::vector<Task> tasks;
  Status with_work_left = Status::rejected;  // what becomes of a sound change that does only a part
  Status without_gain = Status::rejected;    // and of a task for which none is found

  // The targets that should go first, in order.
  std::function<Result<Strings>(Workspace&, const Emit&)> rank;

  // Why tests may not run side by side, or "" if they may.
  std::function<std::string()> why_one_at_a_time;

  // A last check that costs about as much for many changes as for one, and how many may wait for it.
  std::function<Result<Objections>(Workspace&, const Changes&)> confirm;
  std::size_t batch_size = 1;
};

}  // namespace regreen

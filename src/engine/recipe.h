#pragma once

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "judge/unrelated_removals.h"
#include "propose/conversation.h"
#include "workspace/workspace.h"

namespace regreen {

// One question to the run's model, outside any conversation. Empty where there is no model.
using Ask = std::function<Result<std::string>(const std::string& instructions, const std::string& question)>;

// Files for a person to look over before the task goes on.
struct Pause {
  ChangeSet files;
  std::string how_to_go_on;
};

// A recipe at work on one task. It has the workspace to itself during each call, and shares it between them.
class Job {
 public:
  virtual ~Job() = default;

  // What must be settled first, with the model or with a person.
  virtual Result<std::optional<Pause>> preflight(const Ask& /*ask*/) { return std::nullopt; }

  // The verdict on no change at all. It fails where the task is not worth a request.
  virtual Result<Verdict> prepare() = 0;

  virtual Result<Verdict> judge(const ChangeSet& change) = 0;

  // Changes whenever the judge starts to ask for something else, so that no earlier verdict is reused.
  virtual int criteria_version() const { return 0; }

  // These are for after prepare(). A recipe need have no rules.
  virtual std::unique_ptr<Proposer> rules() { return nullptr; }
  virtual PromptSpec prompt_spec() = 0;

  // What gives a model reason to remove a definition, beyond the findings of prepare().
  virtual Result<TaskSubject> subject() const { return TaskSubject(); }
};

struct Task {
  std::string target;  // as the user knows it
  std::function<std::unique_ptr<Job>(Workspace&, const Emit&)> start;
  std::optional<ChangeSet> given;  // a change to judge, in place of a search for one
};

// At least one.
using Workspaces = std::vector<Workspace*>;

// By target.
using Changes = std::map<std::string, const PendingChange*>;
using Objections = std::map<std::string, Findings>;

struct Recipe {
  std::string name;
  std::vector<Task> tasks;
  Status with_work_left = Status::rejected;  // what becomes of a sound change that does only a part
  Status without_gain = Status::rejected;    // and of a task for which none is found
  bool has_rules = true;                     // so a task is worth starting when the model may not be asked
  bool has_rules_only = false;

  // The paths of files whose tasks land together. One of them may remove what another has yet to stop using.
  std::set<std::string> landing_together;
  std::set<std::string> in_other_shards;  // those of them that another machine works on

  // The targets that should go first, in order.
  std::function<Result<Strings>(Workspace&, const Strings& targets, const Emit&)> rank;

  // Why tests may not run side by side, or "" if they may.
  std::function<std::string()> why_one_at_a_time;

  // The check of changes together, just before they land, and how many may wait for it. It has all the workspaces.
  std::function<Result<Objections>(const Workspaces&, const Changes&)> confirm;
  std::size_t batch_size = 1;
};

// The project with all of `changes` made.
FileOverlay overlay_of(const Changes& changes);

// Admits as many of `changes` as pass `trial` together, by halves, and gives what it found against each of the rest.
Result<Objections> bisect(const Changes& changes, const std::function<Result<Findings>(const Changes&)>& trial);

}  // namespace regreen

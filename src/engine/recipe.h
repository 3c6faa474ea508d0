#pragma once

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "judge/pipeline.h"
#include "propose/conversation.h"
#include "workspace/workspace.h"

namespace regreen {

// One question to the run's model, outside any conversation. Empty where there is no model.
using Ask = std::function<Result<std::string>(const std::string& instructions, const std::string& question)>;

// Files for a person to look over before the task goes on.
struct Pause {
  ChangeSet files;
  std::string resume_hint;
};

// A recipe's work on one task. It has sole use of the workspace during a call; other jobs may use it between calls.
class Job {
 public:
  virtual ~Job() = default;

  // Settles what must come before the task starts, by asking the model or pausing for a person.
  virtual Result<std::optional<Pause>> preflight(const Ask& /*ask*/) { return std::nullopt; }

  // Fills in the task's context, and returns the verdict on the unchanged files. Fails if the task is not worth a
  // request.
  virtual Result<Verdict> prepare() = 0;

  // The checks that every change must pass, whoever made it.
  virtual Checks checks() = 0;

  // Changes whenever the checks start to ask for something else, so that no earlier verdict is reused.
  virtual int criteria_version() const { return 0; }

  // Adds to a proposer's change the edits that follow from it, such as a line in a set-up file. They are judged with
  // it.
  virtual Result<ChangeSet> with_implied_edits(ChangeSet change) { return change; }

  // Call these after prepare(). rules() returns null if the recipe has no rules.
  virtual std::unique_ptr<Proposer> rules() { return nullptr; }
  virtual PromptSpec prompt_spec() = 0;
  virtual bool has_prompt() const { return true; }  // if false, no model or agent is asked

  // The change of `rejected`, with the parts that the checks objected to as they are in `best`. Nothing if the change
  // cannot be divided, or no part would be left. The result is judged like any other change.
  virtual Result<std::optional<ChangeSet>> without_rejected_parts(const Attempt& /*best*/,
                                                                  const Attempt& /*rejected*/) {
    return std::nullopt;
  }
};

// What a recipe declares. The engine does the rest, `verify` and the check of changes together included.
struct Recipe {
  std::string name;

  // The targets, each with its scope. For `verify`, `base` has each changed file as it was.
  std::function<Result<std::vector<Task>>(const std::optional<FileOverlay>& base)> find_tasks;
  std::function<std::unique_ptr<Job>(TaskContext&)> start;
  Criteria criteria;

  Status with_work_left = Status::rejected;  // the status of a sound change that does only part of the work
  Status without_gain = Status::rejected;    // the status of a task for which no improvement is found
  bool has_rules = true;                     // if true, a task can start even when the model may not be asked
  bool has_rules_only = false;

  // What `verify` treats as a task's change.
  enum class Given {
    diff,         // the diff; a task whose files are unchanged is judged too
    diff_if_any,  // the diff; a task whose file is unchanged is left out
    whole_files,  // the task's files as if they were new, with no commit to compare with
  } given = Given::diff;

  // How many changes wait to be checked together before they land. 0 where each lands by itself, with no further check.
  static constexpr std::size_t kAllChanges = SIZE_MAX;
  std::size_t batch_size = 0;

  // Whether a task may depend on what earlier tasks have landed outside their targets, such as a module of helpers.
  bool tasks_share_files = false;

  // Whether a task that passes is shown by its diff alone, since the evidence is the same for all.
  bool has_brief_output = false;

  // Files that nothing runs, such as a codemod's fixtures. A change may remove what only they use.
  std::set<std::string> inert_files;

  // What the tasks hold, for the user to read before the first task starts.
  std::function<std::string(const std::vector<Task>&)> describe;

  // A recipe for work that can start only once this recipe's changes have landed, such as removing a library that no
  // file uses any more. Its rules do that work. Gives nothing if no such work is due; `notify` may then say why.
  using Notify = std::function<void(const std::string&)>;
  std::function<Result<std::optional<Recipe>>(const Notify& notify)> follow_up;

  // The targets that should go first, in order.
  std::function<Result<Strings>(Workspace&, const Strings& targets, const Emit&)> rank;

  // Why tests may not run side by side, or "" if they may.
  std::function<std::string()> reason_to_serialize;

  // with_tasks() fills in these.
  std::vector<Task> tasks;
  std::set<std::string> landing_together;  // paths. One of these files may remove what another has yet to stop using
  std::set<std::string> in_other_shards;   // those of them that another machine works on
};

// With a `revision`, each task gets its part of the diff from that commit.
Result<Recipe> with_tasks(Recipe recipe, const Project& project, const std::optional<std::string>& revision);

// The verdict on a task's unchanged files, which lists the work to do.
Result<Verdict> baseline_of(const Recipe& recipe, const Task& task, Workspace& workspace);

}  // namespace regreen

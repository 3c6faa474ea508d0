#pragma once

#include <functional>

#include "engine/search.h"
#include "journal/journal.h"

namespace regreen {

struct RunOptions {
  WorkspaceOptions workspace;
  ConversationOptions conversation;
  Model* model = nullptr;
  bool use_rules = true;
  bool dry_run = false;
};

// One command's work, from its tasks to events in the journal and changes in the user's tree.
class Run {
 public:
  using Listener = std::function<void(const Entry&)>;

  static Result<Run> start(Project project, Journal& journal, RunOptions options, const RunStarted& started,
                           Listener listener);

  // A task's failure is its status. This fails only for bad input, an interrupt, or a journal that cannot be written.
  Result<> carry_out(const Recipe& recipe);

  const std::string& id() const { return id_; }

 private:
  // A task whose search is over.
  struct Outcome {
    const Task* task;
    TaskEnded ended;
    ChangeSet to_keep;
  };

  Run(Project project, Journal& journal, RunOptions options, std::string id, Listener listener)
      : project_(std::move(project)),
        journal_(journal),
        options_(std::move(options)),
        id_(std::move(id)),
        listener_(std::move(listener)) {}

  Result<Outcome> work_on(const Task& task, const Recipe& recipe);
  Result<Outcome> solve(const Task& task, const Recipe& recipe, Search& search, Job& job);
  Result<Findings> propose(Search& search, Job& job, const Emit& emit) const;
  Result<> confirm(std::vector<Outcome>& batch, const Recipe& recipe);
  Result<> settle(Outcome outcome);
  Result<std::string> keep_patch(const std::string& target, const std::string& diff) const;
  Emit emitter(const std::string& target) const;

  Project project_;
  Journal& journal_;
  RunOptions options_;
  std::string id_;
  Listener listener_;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace regreen

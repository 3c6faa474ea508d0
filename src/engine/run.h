#pragma once

#include <functional>

#include "engine/search.h"
#include "journal/journal.h"

namespace regreen {

struct RunOptions {
  WorkspaceOptions workspace;
  ConversationOptions conversation;
  Model* model = nullptr;
  bool dry_run = false;
};

// One command's work, from its tasks to events in the journal and changes in the user's tree.
class Run {
 public:
  using Listener = std::function<void(const Entry&)>;

  static Result<Run> start(Project project, Journal& journal, RunOptions options, const RunStarted& started,
                           Listener listener);

  // A task's failure is its status. These fail only for bad input, an interrupt, or a journal that cannot be written.
  Result<> solve(const Task& task);
  Result<> verify(const Task& task, const ChangeSet& change);

  const std::string& id() const { return id_; }

 private:
  using Step = std::function<Result<TaskEnded>(Search&, Job&, const Emit&)>;

  Run(Project project, Journal& journal, RunOptions options, std::string id, Listener listener)
      : project_(std::move(project)),
        journal_(journal),
        options_(std::move(options)),
        id_(std::move(id)),
        listener_(std::move(listener)) {}

  Result<> carry_out(const Task& task, const Step& step);
  Result<TaskEnded> settle(const Task& task, const Search& search, const Result<Findings>& stop);
  Result<std::string> keep_patch(const std::string& target, const std::string& diff) const;
  Emit emitter(const std::string& target) const;

  Project project_;
  Journal& journal_;
  RunOptions options_;
  std::string id_;
  Listener listener_;
};

}  // namespace regreen

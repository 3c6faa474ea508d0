#pragma once

#include "frontends/github/checkout.h"
#include "frontends/github/progress_comments.h"
#include "frontends/github/pull_request.h"
#include "frontends/github/recipe_run.h"
#include "frontends/github/trigger.h"

namespace regreen::github {

// From an issue or a comment to commits on a pull request. Between runs, all that is known is in the branch's commits
// and in the comments of those who may write.
class PullRequestWorkflow {
 public:
  PullRequestWorkflow(const Project& project, const Api& api, const WorkflowEvent& event, const Inputs& inputs,
                      const app::Options& options, Trigger trigger);

  // An error is also posted as a comment on the issue or pull request.
  Result<Summary> execute();

 private:
  struct Reverted {
    Strings done;
    Strings edited;  // by a person since, and so left as they are
  };

  Result<Summary> respond();
  Result<> revert(const Strings& paths);
  Result<Summary> run_and_publish(const Strings& paths, const std::string& remark);
  Result<> find_branch();
  Result<> load_request();
  Result<> announce_plan();
  Result<Reverted> revert_targets(const Strings& paths);
  void on_event(const Entry& entry);
  Result<> publish(const std::string& target, const TaskEnded& ended);
  Result<> push();
  Result<> conclude(const std::string& markdown, bool is_ready);

  const Project& project_;
  const Api& api_;
  const WorkflowEvent& event_;
  const Inputs& inputs_;
  const app::Options& options_;
  Trigger trigger_;
  ProgressComments comments_;
  std::unique_ptr<Checkout> checkout_;
  std::optional<PullRequest> pull_;
  IssueRequest original_request_;  // before any /regreen command is applied
  IssueRequest request_;
  std::map<std::string, ChangeSet> changes_;        // by target
  std::map<std::string, Findings> failing_before_;  // by target
  bool has_unpushed_ = false;
  std::optional<Stopwatch> last_push_;
  Result<> published_;
  bool has_concluded_ = false;
};

}  // namespace regreen::github

#pragma once

#include "github/action.h"
#include "github/checkout.h"
#include "github/commentary.h"
#include "github/pull_request.h"
#include "github/trigger.h"

namespace regreen::github {

// From an issue or a comment to commits on a pull request. Between runs, all that is known is in the branch's commits
// and in the comments of those who may write.
class PullRequestWorkflow {
 public:
  PullRequestWorkflow(const Project& project, const Api& api, const WorkflowEvent& event, const Inputs& inputs,
                      Trigger trigger);

  // Whatever goes wrong is explained in the conversation too.
  Result<Summary> carry_out(const Performer& perform);

 private:
  struct TakenBack {
    Strings done;
    Strings edited;  // by a person since, and so left as they are
  };

  Result<Summary> work(const Performer& perform);
  Result<> revert(const Strings& paths);
  Result<Summary> run_recipe(const Performer& perform, const Strings& paths, const std::string& remark);
  Result<> find_branch();
  Result<> recall_commission();
  Result<> announce_plan();
  Result<TakenBack> take_back(const Strings& paths);
  void hear(const Entry& entry);
  Result<> publish(const std::string& target, const TaskEnded& ended);
  Result<> push();
  Result<> conclude(const std::string& markdown, bool is_ready);

  const Project& project_;
  const Api& api_;
  const WorkflowEvent& event_;
  const Inputs& inputs_;
  Trigger trigger_;
  Commentary commentary_;
  std::unique_ptr<Checkout> checkout_;
  std::optional<PullRequest> pull_;
  IssueRequest first_;  // before any command
  IssueRequest request_;
  std::map<std::string, Strings> changed_files_;  // by target
  bool has_unpushed_ = false;
  std::optional<Stopwatch> last_push_;
  Result<> published_;
  bool has_concluded_ = false;
};

}  // namespace regreen::github

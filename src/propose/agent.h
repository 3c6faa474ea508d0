#pragma once

#include "propose/conversation.h"
#include "workspace/workspace.h"

namespace regreen {

// Proposes the edits that an external coding agent makes in the workspace. Each attempt is one run of the agent's
// command.
class Agent final : public Proposer {
 public:
  // `reserve_request` fails when the run's budget allows no more requests.
  Agent(std::string command, Workspace& workspace, PromptSpec prompt_spec, int max_attempts,
        std::function<Result<>()> reserve_request, Emit emit);

  std::string_view name() const override { return "agent"; }
  Result<std::optional<ChangeSet>> next(const Attempt& best, const Attempt& last) override;
  Finding stop_reason() const override { return {gave_up_ ? "gave-up" : "agent", stop_reason_}; }

 private:
  Result<std::string> prompt_for(const Draft& draft, const Verdict& verdict) const;

  std::string command_;
  Workspace& workspace_;
  PromptSpec prompt_spec_;
  int max_attempts_;
  std::function<Result<>()> reserve_request_;
  Emit emit_;
  int attempts_ = 0;
  Strings discarded_;
  std::string stop_reason_;
  bool gave_up_ = false;
};

}  // namespace regreen

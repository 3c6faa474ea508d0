#pragma once

#include "propose/conversation.h"
#include "workspace/workspace.h"

namespace regreen {

// Proposes what someone else's coding agent leaves in the workspace. Each attempt is one run of its command.
class Agent final : public Proposer {
 public:
  // `admit` fails once the run may pay for no more.
  Agent(std::string command, Workspace& workspace, PromptSpec prompt_spec, int max_attempts,
        std::function<Result<>()> admit, Emit emit);

  std::string_view name() const override { return "agent"; }
  Result<std::optional<ChangeSet>> next(const Attempt& best, const Attempt& last) override;
  Finding why_it_stopped() const override { return {gave_up_ ? "gave-up" : "agent", stopped_}; }

 private:
  Result<std::string> prompt_for(const Draft& draft, const Verdict& verdict) const;

  std::string command_;
  Workspace& workspace_;
  PromptSpec prompt_spec_;
  int max_attempts_;
  std::function<Result<>()> admit_;
  Emit emit_;
  int attempts_ = 0;
  Strings discarded_;
  std::string stopped_;
  bool gave_up_ = false;
};

}  // namespace regreen

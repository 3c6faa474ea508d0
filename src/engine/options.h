#pragma once

#include "engine/budget.h"
#include "propose/conversation.h"
#include "workspace/workspace.h"

namespace regreen {

struct RunOptions {
  WorkspaceOptions workspace;
  ConversationOptions conversation;
  Budget* budget = nullptr;  // with the model, if there is one
  std::string agent;         // a command that proposes in the model's place
  bool use_rules = true;
  std::string extra_instructions;  // a person's further instructions, which rules cannot follow
  bool dry_run = false;
  bool lands_first_at_once = false;  // land the first change without waiting for a full batch
  int jobs = 1;
  int test_jobs = 1;
  std::mutex* test_mutex = nullptr;  // shared by single-job runs, so that only one runs tests at a time
};

}  // namespace regreen

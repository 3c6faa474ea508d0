#pragma once

#include "frontends/github/inputs.h"
#include "frontends/github/issue_request.h"
#include "frontends/github/runner.h"

namespace regreen::github {

// What a run is about, as far as the event and the inputs say.
struct Trigger {
  std::string ignored;  // why nothing is to start, if so
  bool lacks_access = false;
  std::int64_t issue = 0;
  std::int64_t conversation = 0;  // the issue or pull request to answer on
  std::string body;               // the issue's
  std::string recipe;             // as named by the issue or the workflow
  std::string branch, base;       // of a pull request that was commented on
  std::optional<std::string> command;
  std::int64_t comment = 0;
};

Result<Trigger> read_trigger(const Api& api, const WorkflowEvent& event, const Inputs& inputs);

// What people with write access have result regreen on these issues and pull requests, oldest first, before `comment`.
Result<Strings> earlier_commands(const Api& api, const std::vector<std::int64_t>& numbers, std::int64_t comment);

}  // namespace regreen::github

#pragma once

#include "frontends/github/inputs.h"
#include "frontends/github/issue_request.h"
#include "frontends/github/runner.h"

namespace regreen::github {

// What the workflow's event and inputs ask regreen to work on.
struct Trigger {
  std::string ignored;  // why the event starts no run; empty if it starts one
  bool lacks_access = false;
  std::int64_t issue = 0;
  std::int64_t conversation = 0;  // the issue or pull request to answer on
  std::string body;               // the issue's text
  std::string recipe;             // as named by the issue or the workflow
  std::string branch, base;       // of a pull request that was commented on
  std::optional<std::string> command;
  std::int64_t comment = 0;
};

Result<Trigger> read_trigger(const Api& api, const WorkflowEvent& event, const Inputs& inputs);

// The /regreen commands that people with write access have posted on the issues and pull requests `numbers`, oldest
// first. Unless `comment` is 0, only those posted before the comment with that id.
Result<Strings> earlier_commands(const Api& api, const std::vector<std::int64_t>& numbers, std::int64_t comment);

}  // namespace regreen::github

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "workspace/workspace.h"

namespace regreen {

// A long-lived process in a workspace that answers requests. Any other use of the workspace ends the process.
class ProbeServer {
 public:
  // The process ends each reply with a line that starts with `reply_prefix`.
  ProbeServer(Workspace& workspace, std::string reply_prefix)
      : workspace_(workspace), reply_prefix_(std::move(reply_prefix)) {}

  bool is_running() const;
  Result<> start(Command command);
  Result<> stop();

  // Sends a newline, and waits for the reply. The request itself goes in a file, since writing much to a process that
  // has hung would block with no deadline.
  Result<std::string> request(Seconds limit) { return exchange("\n", limit); }

  // The rest of the reply's line. Other output does not extend `limit`. A process that fails to reply is stopped.
  Result<std::string> await_reply(Seconds limit) { return exchange("", limit); }

 private:
  Process* process() const { return command_ ? workspace_.find_persistent_process(*command_) : nullptr; }
  Result<std::string> exchange(std::string_view input, Seconds limit);

  Workspace& workspace_;
  std::string reply_prefix_;
  std::optional<Command> command_;
};

}  // namespace regreen

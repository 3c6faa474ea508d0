#include "testing/probe_server.h"

namespace regreen {
namespace {

Result<std::string> reply_of(Process& process, std::string_view input, std::string_view prefix, Seconds limit) {
  TRY(process.send(input));
  for (const Stopwatch watch; watch.elapsed() < limit;) {
    const std::string line = TRY(process.read_line(limit - watch.elapsed()));
    if (line.starts_with(prefix)) return line.substr(prefix.size());
  }
  return fail(ErrorKind::environment, "a child process did not answer in time: {}", excerpt(process.errors(), 2000));
}

}  // namespace

bool ProbeServer::is_running() const { return process() != nullptr && process()->running(); }

Result<> ProbeServer::start(Command command) {
  TRY(workspace_.persistent_process(command));
  command_ = std::move(command);
  return {};
}

Result<> ProbeServer::stop() { return process() != nullptr ? workspace_.amend({}) : Result<>(); }

Result<std::string> ProbeServer::exchange(std::string_view input, Seconds limit) {
  if (process() == nullptr) return fail(ErrorKind::environment, "a child process was stopped before it answered");
  auto reply = reply_of(*process(), input, reply_prefix_, limit);
  // A late reply would be taken for that of the next request.
  if (!reply) TRY(stop());
  return reply;
}

}  // namespace regreen

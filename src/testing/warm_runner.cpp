#include "testing/warm_runner.h"

#include "base/regex.h"

namespace regreen {
namespace {

// A runner that forks ends a slow run by itself, and so stays warm.
constexpr Seconds kTimeToEndARun{2};
constexpr int kStatusAfterKill = 137;

}  // namespace

WarmRunner::WarmRunner(Workspace& workspace)
    : workspace_(workspace), probes_(workspace), server_(workspace, "regreen: reply ") {}

bool WarmRunner::suits(const TestReport& report) {
  return report.runners.size() == 1 && has({"jest"}, report.runners.front());
}

Result<> WarmRunner::start(const TestRun& run) {
  TRY(probes_.install());
  TRY(make_folders(folder()));
  Command command = probes_.command_for({run.command});
  command.environment["REGREEN_SERVER"] = folder();
  command.environment["REGREEN_ROOT"] = workspace_.root();
  TRY(server_.start(command));
  TRY(server_.await_reply(run.limits.total));
  return {};
}

Result<> WarmRunner::write_request(const TestRun& run, const FileOverlay& files) const {
  const TestOptions& options = run.options;
  TRY(probes_.select(options.only));
  std::string request;
  const auto add = [&](std::string_view name, std::string_view value) {
    request.append(name).append(1, '\0').append(value).append(1, '\0');
  };
  add("selection", options.only.empty() ? "" : probes_.selection_file().string());
  add("stop_at_failure", options.stops_at_first_failure ? "1" : "");
  add("seconds", fmt::format("{}", run.limits.total.count()));
  for (const auto& [path, content] : files) add((workspace_.root() / path).string(), content.value_or(""));
  return write_file(folder() / "request", request);
}

Result<std::optional<TestReport>> WarmRunner::run(const TestRun& run, const FileOverlay& files) {
  probes_.clear_reports();
  TRY(write_request(run, files));
  const Stopwatch watch;
  const Result<std::string> reply = server_.request(run.limits.total + kTimeToEndARun);
  if (!reply && reply.error().kind != ErrorKind::environment) return tl::unexpected(reply.error());
  if (reply == "unsupported") return std::nullopt;

  Exit exit{.status = kStatusAfterKill, .output = reply ? "" : reply.error().message, .time = watch.elapsed()};
  static const Regex status(R"(exit (\d+))");
  if (!reply || !status.matches(*reply, &exit.status)) exit.timed_out = exit.time >= run.limits.total;
  return collect_report(workspace_, probes_, run, std::move(exit));
}

}  // namespace regreen

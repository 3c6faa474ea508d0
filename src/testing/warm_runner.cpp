#include "testing/warm_runner.h"

#include <algorithm>

#include "base/regex.h"
#include "testing/reading.h"

namespace regreen {
namespace {

// Extra time for a forking runner to end a timed-out run by itself, so that it can stay warm.
constexpr Seconds kTimeToEndARun{2};
constexpr int kStatusAfterKill = 137;  // 128 + SIGKILL
constexpr std::size_t kMaxWarmOutputBytes = 256 << 10;

// A request cannot say that a file is deleted, nor hold a NUL byte.
bool fits_in_request(const FileOverlay& files) {
  return std::ranges::all_of(
      files, [](const auto& file) { return file.second && file.second->find('\0') == std::string::npos; });
}

}  // namespace

WarmRunner::WarmRunner(Workspace& workspace)
    : workspace_(workspace), probes_(workspace), server_(workspace, "regreen: reply ") {}

WarmRunner::Kind WarmRunner::kind_for(const TestReport& report) const {
  // The first runner that a command starts stays warm, so the rest of `pytest a && pytest b` would never run.
  if (report.runners.size() != 1 || probes_.reports().size() != 1) return Kind::none;
  if (has({"pytest", "rspec", "jest"}, report.runners.front())) return Kind::in_memory;
  // In the user's own tree, only edits that the journal knows of can be taken back after a crash.
  return report.runners.front() == "vitest" && workspace_.isolation() != Isolation::in_place ? Kind::on_disk
                                                                                             : Kind::none;
}

Result<> WarmRunner::start(const TestRun& run) {
  TRY(probes_.install());
  remove_tree(folder());
  TRY(make_folders(folder()));
  Command command = probes_.command_for({run.command});
  command.environment["REGREEN_SERVER"] = folder();
  TRY(server_.start(command));
  const std::string reply = TRY(server_.await_reply(run.limits.total));
  static const Regex ready(R"(ready(?: (\d{1,6}))?)");
  std::string seconds;
  if (!ready.matches(reply, &seconds)) {
    TRY(stop());
    return fail(ErrorKind::environment, "the test runner cannot stay warm: {}", reply);
  }
  time_to_load_ = Seconds(seconds.empty() ? 0 : std::stoi(seconds));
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
  for (const auto& [path, content] : files) add((workspace_.root() / path).string(), *content);
  return write_file(folder() / "request", request);
}

std::string WarmRunner::output() const {
  BoundedText text(kMaxWarmOutputBytes);
  for_each_block(folder() / "output", [&](std::string_view block) { text.append(block); });
  return text.text();
}

Result<std::optional<TestReport>> WarmRunner::run(const TestRun& run, const FileOverlay& files) {
  if (!fits_in_request(files)) return std::nullopt;
  probes_.clear_reports();
  TRY(write_request(run, files));
  const Stopwatch watch;
  const Result<std::string> reply = server_.request(time_to_load_ + run.limits.total + kTimeToEndARun);
  if (!reply && reply.error().kind != ErrorKind::environment) return tl::unexpected(reply.error());
  if (reply == "unsupported") return std::nullopt;

  Exit exit{
      .status = kStatusAfterKill, .output = output() + (reply ? "" : reply.error().message), .time = watch.elapsed()};
  static const Regex status(R"(exit (\d+))");
  if (!reply || !status.matches(*reply, &exit.status))
    exit.timed_out = reply == "timeout" || exit.time >= run.limits.total;
  return collect_report(workspace_, probes_, run, std::move(exit));
}

}  // namespace regreen

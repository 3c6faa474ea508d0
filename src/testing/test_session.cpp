#include "testing/test_session.h"

#include <algorithm>

namespace regreen {
namespace {

// A first run may have to compile everything, but a compiler or a runner is rarely silent for long.
constexpr TimeLimits kFirstLimits{.total = Seconds(1800), .silence = Seconds(60)};
constexpr Seconds kShortestSilence{20};
constexpr int kSlowdownAllowed = 10;  // the limit on silence, as a multiple of the baseline's time
constexpr int kStartUpAllowance = 3;  // a cold run's extra time, as a multiple of the last run()'s time
constexpr int kMaxColdRunsDue = 20;

// Whether the command passed without running a selected test, which may belong to a later part of the command.
bool lacks_selected_tests(const TestReport& report, const TestOptions& options) {
  if (!report.exit.ok()) return false;
  std::set<std::string_view> ran;
  for (const auto& test : report.tests) ran.insert(test.id);
  return std::ranges::any_of(options.only, [&](const TestResult& test) { return !ran.contains(test.id); });
}

}  // namespace

TestSession::TestSession(Workspace& workspace, std::string command, std::optional<Seconds> timeout,
                         Strings to_leave_out)
    : workspace_(workspace),
      command_(std::move(command)),
      to_leave_out_(std::move(to_leave_out)),
      limits_given_(timeout.has_value()),
      limits_(timeout ? TimeLimits{*timeout} : kFirstLimits),
      warm_(workspace) {}

Result<> TestSession::reset() {
  replaced_.clear();
  TRY(workspace_.reset(overlay_));
  generation_ = workspace_.generation();
  return {};
}

Result<> TestSession::put_on_top(const FileOverlay& files) {
  if (resets_before_each_run_ || generation_ != workspace_.generation()) TRY(reset());
  FileOverlay amendments = std::exchange(replaced_, {});
  for (const auto& [path, content] : files) {
    replaced_[path] = amendments.contains(path) ? amendments[path] : TRY(workspace_.read(path));
    amendments[path] = content;
  }
  return workspace_.amend(amendments);
}

TestRun TestSession::run_with(const TestOptions& options) const {
  return {command_, options.time_limit ? TimeLimits{*options.time_limit} : limits_, options, to_leave_out_};
}

Result<TestReport> TestSession::run(const FileOverlay& overlay, const TestOptions& options) {
  overlay_ = overlay;
  TRY(reset());
  TestReport report = TRY(run_tests(workspace_, run_with(options)));
  warm_kind_ = resets_before_each_run_ ? WarmRunner::Kind::none : warm_.kind_for(report);
  is_only_runner_ = report.exit.ok() && options.only.empty();
  refusals_ = cold_runs_due_ = 0;
  cold_time_ = report.exit.time;
  return report;
}

Result<TestReport> TestSession::rerun(const FileOverlay& files, const TestOptions& options) {
  TRY(put_on_top(files));
  return run_tests(workspace_, run_with(options));
}

Result<std::optional<TestReport>> TestSession::try_warm(const FileOverlay& files, const TestOptions& options) {
  if (!stays_warm() || (options.only.empty() && !is_only_runner_)) return std::nullopt;
  if (cold_runs_due_ > 0) {
    --cold_runs_due_;
    return std::nullopt;
  }
  if (generation_ != workspace_.generation() || !warm_.is_running()) {
    TRY(put_on_top({}));
    const Result<> started = warm_.start(run_with({}));
    if (!started && started.error().kind != ErrorKind::environment) return tl::unexpected(started.error());
    if (!started) {
      warm_kind_ = WarmRunner::Kind::none;
      return std::nullopt;
    }
  }
  std::optional<TestReport> report = TRY(warm_.run(run_with(options), files));
  // A probe that was stopped has not restored the files.
  if (warm_kind_ == WarmRunner::Kind::on_disk && !warm_.is_running()) TRY(reset());
  if (report && lacks_selected_tests(*report, options)) report.reset();
  // A cold run ends the warm runner, so each request that it cannot serve costs a second start-up. Such requests tend
  // to come in series, so back off after several in a row.
  refusals_ = report ? 0 : refusals_ + 1;
  cold_runs_due_ = std::clamp(refusals_ - 2, 0, kMaxColdRunsDue);
  return report;
}

Result<TestReport> TestSession::rerun_warm(const FileOverlay& files, const TestOptions& options) {
  TestOptions with_start_up = options;
  if (options.time_limit) *with_start_up.time_limit += kStartUpAllowance * cold_time_;
  if (std::optional<TestReport> report = TRY(try_warm(files, reruns_quickly() ? options : with_start_up)))
    return std::move(*report);
  return rerun(files, with_start_up);
}

Result<> TestSession::go_cold() {
  warm_kind_ = WarmRunner::Kind::none;
  return generation_ == workspace_.generation() ? warm_.stop() : Result<>();
}

void TestSession::calibrate(const TestReport& baseline) {
  // A run that hung, or stopped before its tests, says nothing of how long they take.
  if (limits_given_ || baseline.exit.timed_out || baseline.tests.empty() || !baseline.errors.empty()) return;
  // Tests that failed at once may take much longer when they pass, so the total limit is looser than that on silence.
  limits_.silence = std::max(kShortestSilence, kSlowdownAllowed * baseline.exit.time);
  limits_.total = kSlowdownAllowed * limits_.silence;
}

}  // namespace regreen

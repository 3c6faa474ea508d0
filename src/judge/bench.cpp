#include "judge/bench.h"

#include <algorithm>

namespace regreen {
namespace {

// A first run may have to compile everything, but a compiler or a runner is rarely silent for long.
constexpr TimeLimits kFirstLimits{.total = Seconds(1800), .silence = Seconds(60)};
constexpr Seconds kShortestSilence{20};
constexpr int kSlowdownAllowed = 10;

}  // namespace

Bench::Bench(Workspace& workspace, std::string command, std::optional<Seconds> timeout)
    : workspace_(workspace),
      command_(std::move(command)),
      limits_given_(timeout.has_value()),
      limits_(timeout ? TimeLimits{*timeout} : kFirstLimits) {}

Result<Ledger> Bench::run(const View& view) {
  view_ = view;
  replaced_.clear();
  TRY(workspace_.reset(view));
  return run_tests(workspace_, {command_, limits_});
}

Result<Ledger> Bench::vary(const View& files, const std::optional<TestResult>& only) {
  if (always_fresh_) TRY(workspace_.reset(view_));
  View amendments = std::exchange(replaced_, {});
  for (const auto& [path, content] : files) {
    replaced_[path] = amendments.contains(path) ? amendments[path] : TRY(workspace_.read(path));
    amendments[path] = content;
  }
  TRY(workspace_.amend(amendments));
  return run_tests(workspace_, {command_, limits_, only});
}

void Bench::calibrate(const Ledger& baseline) {
  // A run that hung, or stopped before its tests, says nothing of how long they take.
  if (limits_given_ || baseline.exit.timed_out || baseline.tests.empty() || !baseline.errors.empty()) return;
  // Tests that fail at once may have real work to do when they pass, so silence counts for more than length.
  limits_.silence = std::max(kShortestSilence, kSlowdownAllowed * baseline.exit.time);
  limits_.total = kSlowdownAllowed * limits_.silence;
}

}  // namespace regreen

#include "recipes/speedup/gain.h"

#include <algorithm>
#include <cmath>

#include "recipes/speedup/profile.h"
#include "recipes/speedup/spec_comparer.h"

namespace regreen::speedup {
namespace {

constexpr std::size_t kMinPairs = 3;  // of runs; see Pair

// By chance, six pairs all favour a given side only once in 64 times.
constexpr std::size_t kPairsForProof = 6;
constexpr double kMinDifference = 0.02;  // in seconds

// A run of each version of the spec, in the same random order.
struct Pair {
  Trace before, after;

  double margin() const { return std::max(kMinDifference, kMinGain * before.seconds); }
  // Work that has only moved to load time is not a gain.
  bool is_faster() const {
    return before.seconds - after.seconds >= margin() &&
           before.seconds + before.load_seconds - after.seconds - after.load_seconds >= margin();
  }
  bool is_slower() const { return after.seconds - before.seconds >= margin(); }
};

Order random_order(std::size_t index) { return {fmt::format("rand:{}", index + 1), "counts"}; }

double share_saved(double before, double after) { return before > 0 ? (before - after) / before : 0; }

double median_of(const std::vector<Pair>& pairs, Trace Pair::* side, double Trace::* time) {
  std::vector<double> times;
  times.reserve(pairs.size());
  for (const auto& pair : pairs) times.push_back(pair.*side.*time);
  std::ranges::sort(times);
  return times[times.size() / 2];
}

Result<Pair> run_pair(WarmRspec& rspec, const Project& project, const SpecRun& original, const SpecRun& changed,
                      std::size_t index) {
  const Order order = random_order(index);
  // Alternate which version runs first.
  std::optional<SpecRun> after;
  if (index % 2 == 1) after = TRY(rspec.run(changed.spec_files, order));
  const SpecRun before = TRY(rspec.run(original.spec_files, order));
  if (!before.trace.green()) return flaky(before, project, order);
  if (!after) after = TRY(rspec.run(changed.spec_files, order));
  return Pair{before.trace, after->trace};
}

std::string change_text(std::string_view what, int before, int after) {
  // Adding 0.0 turns a negative zero into a positive zero.
  return fmt::format("{} {} → {} ({:+.0f}%)", what, before, after, -100 * share_saved(before, after) + 0.0);
}

std::optional<std::string> count_that_is_much_worse(const Trace& before, const Trace& after) {
  constexpr int kLeastRise = 10;
  for (const auto& [what, count] : {std::pair("creates", &Trace::creates), std::pair("SQL statements", &Trace::sql)}) {
    if (after.*count - before.*count >= std::max<double>(kLeastRise, kMinGain * before.*count))
      return change_text(what, before.*count, after.*count);
  }
  return std::nullopt;
}

void add_measurements(const Trace& before, const Trace& after, const std::vector<Pair>& pairs, CheckResult& result) {
  const auto median = [&](Trace Pair::* side, double Trace::* time) { return median_of(pairs, side, time); };
  const auto milliseconds = [](double seconds) { return static_cast<int>(std::lround(seconds * 1000)); };
  const double seconds_before = median(&Pair::before, &Trace::seconds);
  const double seconds_after = median(&Pair::after, &Trace::seconds);
  result.figures.insert({{"creates_before", before.creates},
                         {"creates_after", after.creates},
                         {"sql_before", before.sql},
                         {"sql_after", after.sql},
                         {"milliseconds_before", milliseconds(seconds_before)},
                         {"milliseconds_after", milliseconds(seconds_after)},
                         {"cpu_milliseconds_before", milliseconds(median(&Pair::before, &Trace::cpu_seconds))},
                         {"cpu_milliseconds_after", milliseconds(median(&Pair::after, &Trace::cpu_seconds))}});
  result.evidence.push_back(change_text("creates", before.creates, after.creates) + ", " +
                            change_text("SQL statements", before.sql, after.sql));
  const std::string times = fmt::format("{:.2f} s → {:.2f} s", seconds_before, seconds_after);
  if (std::ranges::all_of(pairs, &Pair::is_faster)) {
    result.evidence.push_back(fmt::format("time {}, and faster in each of {} paired runs", times, pairs.size()));
  } else {
    result.caveats.push_back(
        fmt::format("the time did not move beyond noise: {} in {} paired runs", times, pairs.size()));
  }
  result.score = share_saved(before.creates, after.creates) + share_saved(before.sql, after.sql);
  if (pairs.size() == kPairsForProof) result.score = std::max(result.score, share_saved(seconds_before, seconds_after));
}

}  // namespace

Result<CheckResult> measure_gain(WarmRspec& rspec, const Project& project, const SpecRun& original,
                                 const SpecRun& changed) {
  const Trace& before = original.trace;
  const Trace& after = changed.trace;
  const std::string& path = changed.spec_files->target().source().path();
  const bool counts_fell =
      std::max(share_saved(before.creates, after.creates), share_saved(before.sql, after.sql)) >= kMinGain;

  if (const auto worse = count_that_is_much_worse(before, after))
    return failed_if({{"gain", fmt::format("It makes a count much worse: {}.", *worse), path}});

  // Run more pairs only while the timing could still change the verdict.
  std::vector<Pair> pairs;
  const auto all_pairs_agree = [&] {
    return std::ranges::all_of(pairs, counts_fell ? &Pair::is_slower : &Pair::is_faster);
  };
  while ((counts_fell && pairs.size() < kMinPairs) || (pairs.size() < kPairsForProof && all_pairs_agree())) {
    pairs.push_back(TRY(run_pair(rspec, project, original, changed, pairs.size())));
    const Trace& run = pairs.back().after;
    if (run.green() && run.count(Outcome::passed) == pairs.back().before.count(Outcome::passed)) continue;
    const Example* failed = run.first_failure();
    return failed_if(
        {{"ledger",
          fmt::format("{} fails with --order {}.", failed != nullptr ? "'" + failed->title + "'" : "The spec",
                      random_order(pairs.size() - 1).name),
          path, failed != nullptr ? failed->line : 0, failed != nullptr ? failed->message : run.error}});
  }

  CheckResult result = passed();
  add_measurements(before, after, pairs, result);
  if (counts_fell != all_pairs_agree()) {
    result.evidence.push_back(
        fmt::format("green in the defined order, in reverse and in {} random ones", pairs.size()));
    return result;
  }
  result.outcome = CheckOutcome::failed;
  result.findings.push_back(
      {"gain",
       counts_fell ? fmt::format("The counts fell, but it was slower in each of {} paired runs.", pairs.size())
                   : fmt::format("There is no gain worth a change: {}, and no time saved beyond noise. It takes 10%.",
                                 result.evidence.front()),
       path});
  return result;
}

Result<> check_not_flaky(WarmRspec& rspec, const Project& project, const SpecRun& original) {
  for (std::size_t index = 0; index < kMinPairs; ++index) {
    const SpecRun run = TRY(rspec.run(original.spec_files, random_order(index)));
    if (!run.trace.green()) return flaky(run, project, random_order(index));
  }
  return {};
}

}  // namespace regreen::speedup

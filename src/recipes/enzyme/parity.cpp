#include "recipes/enzyme/parity.h"

#include <algorithm>

#include "base/printable.h"
#include "base/regex.h"
#include "recipes/enzyme/aim.h"

namespace regreen::enzyme {
namespace {

// An environment for each fault is slow, so an old case gets only its likeliest faults that way.
constexpr std::size_t kMostAlone = 5;

// An exception, or Enzyme's complaint that it found no node, is not the test's doing. Waiting in vain for `done` is.
bool failed_by_assertion(const Ran& test) {
  static const Regex assertion(R"(\A[^\n]*(\bexpect[.(]|AssertionError|\b[Ee]xpected\b|)"
                               R"(Exceeded timeout of|Async callback was not invoked))");
  return test.status == "failed" && assertion.search(printable(test.message));
}

bool all_pass(const std::vector<Ran>& tests) {
  return !tests.empty() && std::ranges::all_of(tests, [](const Ran& test) { return test.status == "passed"; });
}

}  // namespace

Result<std::vector<Comparison>> Parity::compare(const Specimen& migrated, const std::vector<Succession>& cases) {
  std::string others;
  for (const auto& [path, file] : migrated.change)
    others += path != migrated.script.path() ? file.after.value_or("") : "";
  const auto key_of = [&](const Succession& pair) {
    return fmt::format("{} {} {}", pair.before->index, std::hash<std::string>()(others),
                       migrated.script.fingerprint(*pair.after));
  };
  std::vector<Succession> fresh = cases;
  std::erase_if(fresh, [&](const Succession& pair) { return known_.contains(key_of(pair)); });
  TRY(learn_what_was_caught(fresh));

  Plan plan, suspects;
  for (const auto& [before, after] : fresh) {
    for (const auto& [bug, tests] : caught_[before->index].noticed) plan[after->index].push_back(bug);
  }
  Catches catches = TRY(try_out(migrated, plan));
  for (const auto& [before, after] : fresh) {
    Catch& now = catches[after->index];
    for (const auto& [bug, tests] : caught_[before->index].noticed) {
      const bool was_tried = now.crash.empty() || now.noticed.contains(bug) || now.missed.contains(bug);
      if (was_tried && !std::ranges::includes(now.noticed[bug], tests)) suspects[before->index].push_back(bug);
    }
  }
  // The old case may have failed on what another fault left behind. Only a run that shows so takes a loss back.
  Catches again = TRY(try_out(original_, suspects));
  for (const auto& pair : fresh) {
    const int index = pair.before->index;
    Catch& old = caught_[index];
    std::vector<Bug> lost;
    for (const auto& bug : suspects[index]) {
      if (again[index].missed.contains(bug)) {
        old.noticed.erase(bug);
      } else {
        lost.push_back(bug);
      }
    }
    known_[key_of(pair)] = {planted_[index], old.noticed.size(), lost,
                            old.crash.empty() ? catches[pair.after->index].crash : old.crash};
  }

  std::vector<Comparison> comparisons;
  comparisons.reserve(cases.size());
  for (const auto& pair : cases) comparisons.push_back(known_.at(key_of(pair)));
  return comparisons;
}

Result<> Parity::learn_what_was_caught(const std::vector<Succession>& cases) {
  Plan plan;
  for (const auto& [before, after] : cases) {
    if (planted_.contains(before->index)) continue;
    const auto bugs = aim_at(*before, original_.script, survey_, lab_.switchboard());
    planted_[before->index] = bugs.size();
    if (!bugs.empty()) plan[before->index] = bugs;
  }
  caught_.merge(TRY(try_out(original_, plan, kMostAlone)));
  return {};
}

Result<Parity::Catches> Parity::try_out(const Specimen& specimen, const Plan& plan, std::size_t most_alone) {
  Catches catches;
  const bool crashed_together = TRY(try_together(specimen, plan, false, catches));
  for (const auto& [index, bugs] : plan) {
    // It was upset by the rounds of other cases, or else it needs the cases before it.
    bool crashed = false;
    if (!catches.contains(index) && (plan.size() > 1 || crashed_together))
      crashed = TRY(try_together(specimen, {{index, bugs}}, false, catches));
    if (!catches.contains(index) && index > 0 && !crashed)
      crashed = TRY(try_together(specimen, {{index, bugs}}, true, catches));
    if (catches.contains(index)) continue;
    // The fault that crashed Jest may be any of them.
    const std::size_t count = crashed ? bugs.size() : std::min(bugs.size(), most_alone);
    catches[index] = TRY(try_one_by_one(specimen, index, std::span(bugs).first(count)));
  }
  return catches;
}

// Adds each case that passes again once its faults are off. Says whether Jest crashed or timed out.
Result<bool> Parity::try_together(const Specimen& specimen, const Plan& plan, bool with_earlier_cases,
                                  Catches& catches) {
  if (plan.empty()) return false;
  std::vector<Round> rounds;
  for (const auto& [index, bugs] : plan) {
    for (const auto& bug : bugs) rounds.push_back({with_earlier_cases ? 0 : index, index, bug});
    rounds.push_back({with_earlier_cases ? 0 : index, index});
  }
  const Visit visit = TRY(lab_.run(specimen, rounds));

  Catch result;
  for (int number = 0; number < std::ssize(rounds); ++number) {
    const Round& round = rounds[number];
    if (round.fault) {
      record(specimen, visit, number, round, result);
      continue;
    }
    if (all_pass(visit.tests_of(number, round.last))) catches[round.last] = result;
    result = {};
  }
  return visit.crashed;
}

// For a case that cannot run twice in one environment.
Result<Parity::Catch> Parity::try_one_by_one(const Specimen& specimen, int index, std::span<const Bug> bugs) {
  Catch result;
  for (const auto& bug : bugs) {
    const Round round{0, index, bug};
    const Visit visit = TRY(lab_.run(specimen, {round}));
    // A fault may throw while the file loads. Jest is to blame only if the file does not load without the fault either.
    if (visit.crashed || (!visit.error.empty() && !TRY(lab_.run(specimen, {{0, index}})).error.empty())) {
      result.crash = lab_.switchboard().diff_of(bug) + "\n" + excerpt(visit.error, 1000);
      break;
    }
    record(specimen, visit, 0, round, result);
  }
  return result;
}

void Parity::record(const Specimen& specimen, const Visit& visit, int number, const Round& round, Catch& result) const {
  const std::vector<Ran> tests = visit.tests_of(number, round.last);
  const bool has_fired = number < std::ssize(visit.fired) && visit.fired[number] > 0;
  for (std::size_t test = 0; has_fired && test < tests.size(); ++test) {
    if (&specimen == &original_ ? failed_by_assertion(tests[test]) : tests[test].status == "failed")
      result.noticed[*round.fault].insert(test);
  }
  if (!tests.empty() && !result.noticed.contains(*round.fault)) result.missed.insert(*round.fault);
}

}  // namespace regreen::enzyme

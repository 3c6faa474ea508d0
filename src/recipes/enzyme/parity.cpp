#include "recipes/enzyme/parity.h"

#include <algorithm>

#include "base/printable.h"
#include "base/regex.h"
#include "recipes/enzyme/mutant_selection.h"

namespace regreen::enzyme {
namespace {

// An environment for each fault is slow, so an old case gets only its likeliest faults that way.
constexpr std::size_t kMostAlone = 5;

// An exception, or Enzyme's complaint that it found no node, is not the test's doing. Waiting in vain for `done` is.
bool failed_by_assertion(const CaseResult& test) {
  static const Regex assertion(R"(\A[^\n]*(\bexpect[.(]|AssertionError|\b[Ee]xpected\b|)"
                               R"(Exceeded timeout of|Async callback was not invoked))");
  return test.status == "failed" && assertion.search(printable(test.message));
}

bool all_pass(const std::vector<CaseResult>& tests) {
  return !tests.empty() && std::ranges::all_of(tests, [](const CaseResult& test) { return test.status == "passed"; });
}

}  // namespace

Result<std::vector<Comparison>> Parity::compare(const FileVersion& migrated, const std::vector<Succession>& cases) {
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
    for (const auto& [mutant, tests] : caught_[before->index].noticed) plan[after->index].push_back(mutant);
  }
  Catches catches = TRY(try_out(migrated, plan));
  for (const auto& [before, after] : fresh) {
    Catch& now = catches[after->index];
    for (const auto& [mutant, tests] : caught_[before->index].noticed) {
      const bool was_tried = now.crash.empty() || now.noticed.contains(mutant) || now.missed.contains(mutant);
      if (was_tried && !std::ranges::includes(now.noticed[mutant], tests)) suspects[before->index].push_back(mutant);
    }
  }
  // The old case may have failed on what another fault left behind. Only a run that shows so takes a loss back.
  Catches again = TRY(try_out(original_, suspects));
  for (const auto& pair : fresh) {
    const int index = pair.before->index;
    Catch& old = caught_[index];
    std::vector<SwitchMutant> lost;
    for (const auto& mutant : suspects[index]) {
      if (again[index].missed.contains(mutant)) {
        old.noticed.erase(mutant);
      } else {
        lost.push_back(mutant);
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
    const auto mutants = select_mutants(*before, original_.script, survey_, runner_.schemata());
    planted_[before->index] = mutants.size();
    if (!mutants.empty()) plan[before->index] = mutants;
  }
  caught_.merge(TRY(try_out(original_, plan, kMostAlone)));
  return {};
}

Result<Parity::Catches> Parity::try_out(const FileVersion& version, const Plan& plan, std::size_t most_alone) {
  Catches catches;
  const bool crashed_together = TRY(try_together(version, plan, false, catches));
  for (const auto& [index, mutants] : plan) {
    // It was upset by the rounds of other cases, or else it needs the cases before it.
    bool crashed = false;
    if (!catches.contains(index) && (plan.size() > 1 || crashed_together))
      crashed = TRY(try_together(version, {{index, mutants}}, false, catches));
    if (!catches.contains(index) && index > 0 && !crashed)
      crashed = TRY(try_together(version, {{index, mutants}}, true, catches));
    if (catches.contains(index)) continue;
    // The fault that crashed Jest may be any of them.
    const std::size_t count = crashed ? mutants.size() : std::min(mutants.size(), most_alone);
    catches[index] = TRY(try_one_by_one(version, index, std::span(mutants).first(count)));
  }
  return catches;
}

// Adds each case that passes again once its faults are off. Says whether Jest crashed or timed out.
Result<bool> Parity::try_together(const FileVersion& version, const Plan& plan, bool with_earlier_cases,
                                  Catches& catches) {
  if (plan.empty()) return false;
  std::vector<RunRequest> rounds;
  for (const auto& [index, mutants] : plan) {
    for (const auto& mutant : mutants) rounds.push_back({with_earlier_cases ? 0 : index, index, mutant});
    rounds.push_back({with_earlier_cases ? 0 : index, index});
  }
  const RunResult visit = TRY(runner_.run(version, rounds));

  Catch result;
  for (int number = 0; number < std::ssize(rounds); ++number) {
    const RunRequest& round = rounds[number];
    if (round.fault) {
      record(version, visit, number, round, result);
      continue;
    }
    if (all_pass(visit.tests_of(number, round.last))) catches[round.last] = result;
    result = {};
  }
  return visit.crashed;
}

// For a case that cannot run twice in one environment.
Result<Parity::Catch> Parity::try_one_by_one(const FileVersion& version, int index,
                                             std::span<const SwitchMutant> mutants) {
  Catch result;
  for (const auto& mutant : mutants) {
    const RunRequest round{0, index, mutant};
    const RunResult visit = TRY(runner_.run(version, {round}));
    // A fault may throw while the file loads. Jest is to blame only if the file does not load without the fault either.
    if (visit.crashed || (!visit.error.empty() && !TRY(runner_.run(version, {{0, index}})).error.empty())) {
      result.crash = runner_.schemata().diff_of(mutant) + "\n" + excerpt(visit.error, 1000);
      break;
    }
    record(version, visit, 0, round, result);
  }
  return result;
}

void Parity::record(const FileVersion& version, const RunResult& visit, int number, const RunRequest& round,
                    Catch& result) const {
  const std::vector<CaseResult> tests = visit.tests_of(number, round.last);
  const bool has_fired = number < std::ssize(visit.fired) && visit.fired[number] > 0;
  for (std::size_t test = 0; has_fired && test < tests.size(); ++test) {
    if (&version == &original_ ? failed_by_assertion(tests[test]) : tests[test].status == "failed")
      result.noticed[*round.fault].insert(test);
  }
  if (!tests.empty() && !result.noticed.contains(*round.fault)) result.missed.insert(*round.fault);
}

}  // namespace regreen::enzyme

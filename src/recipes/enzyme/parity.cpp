#include "recipes/enzyme/parity.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/printable.h"
#include "recipes/enzyme/aim.h"

namespace regreen::enzyme {
namespace {

// A crash, or Enzyme's complaint that it found no node, is not the test's doing.
bool failed_by_assertion(const Ran& test) {
  static const RE2 assertion(R"(\A[^\n]*(\bexpect[.(]|AssertionError|\b[Ee]xpected\b))");
  return test.status == "failed" && RE2::PartialMatch(printable(test.message), assertion);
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
    for (const auto& [bug, tests] : caught_[before->index]) plan[after->index].push_back(bug);
  }
  Catches catches = TRY(try_out(migrated, plan));
  for (const auto& [before, after] : fresh) {
    for (const auto& [bug, tests] : caught_[before->index]) {
      if (!std::ranges::includes(catches[after->index][bug], tests)) suspects[before->index].push_back(bug);
    }
  }
  // The old case may have failed on what another fault left behind, so a loss counts only if it shows again.
  Catches again = TRY(try_out(original_, suspects));
  for (const auto& pair : fresh) {
    const int index = pair.before->index;
    std::vector<Bug> lost;
    for (const auto& bug : suspects[index]) {
      if (again[index].contains(bug)) {
        lost.push_back(bug);
      } else {
        caught_[index].erase(bug);
      }
    }
    known_[key_of(pair)] = {planted_[index], caught_[index].size(), lost};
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
  caught_.merge(TRY(try_out(original_, plan)));
  return {};
}

Result<Parity::Catches> Parity::try_out(const Specimen& specimen, const Plan& plan) {
  Catches catches = TRY(try_together(specimen, plan, false));
  for (const auto& [index, bugs] : plan) {
    // It was upset by the rounds of other cases, or else it needs the cases before it.
    if (!catches.contains(index) && plan.size() > 1) catches.merge(TRY(try_together(specimen, {{index, bugs}}, false)));
    if (!catches.contains(index) && index > 0) catches.merge(TRY(try_together(specimen, {{index, bugs}}, true)));
    if (!catches.contains(index)) catches.merge(TRY(try_one_by_one(specimen, index, bugs)));
  }
  return catches;
}

// Leaves out each case that does not pass again once its faults are off.
Result<Parity::Catches> Parity::try_together(const Specimen& specimen, const Plan& plan, bool with_earlier_cases) {
  if (plan.empty()) return Catches();
  std::vector<Round> rounds;
  for (const auto& [index, bugs] : plan) {
    for (const auto& bug : bugs) rounds.push_back({with_earlier_cases ? 0 : index, index, bug});
    rounds.push_back({with_earlier_cases ? 0 : index, index});
  }
  const Visit visit = TRY(lab_.run(specimen, rounds));

  Catches catches;
  std::map<Bug, std::set<std::size_t>> noticed;
  for (int number = 0; number < std::ssize(rounds); ++number) {
    const Round& round = rounds[number];
    if (!round.fault) {
      if (all_pass(visit.tests_of(number, round.last))) catches[round.last] = noticed;
      noticed.clear();
    } else if (const auto tests = noticing(specimen, visit, number, round.last); !tests.empty()) {
      noticed[*round.fault] = tests;
    }
  }
  return catches;
}

// For a case that cannot run twice in one environment. This is slow, so an old case gets only its likeliest faults.
Result<Parity::Catches> Parity::try_one_by_one(const Specimen& specimen, int index, const std::vector<Bug>& bugs) {
  constexpr std::size_t kMostAlone = 5;
  Catches catches;
  for (std::size_t i = 0; i < bugs.size() && (i < kMostAlone || &specimen != &original_); ++i) {
    const auto tests = noticing(specimen, TRY(lab_.run(specimen, {{0, index, bugs[i]}})), 0, index);
    if (!tests.empty()) catches[index][bugs[i]] = tests;
  }
  return catches;
}

std::set<std::size_t> Parity::noticing(const Specimen& specimen, const Visit& visit, int round, int index) const {
  std::set<std::size_t> found;
  const std::vector<Ran> tests = visit.tests_of(round, index);
  for (std::size_t test = 0; round < std::ssize(visit.fired) && visit.fired[round] > 0 && test < tests.size(); ++test) {
    if (&specimen == &original_ ? failed_by_assertion(tests[test]) : tests[test].status == "failed") found.insert(test);
  }
  return found;
}

}  // namespace regreen::enzyme

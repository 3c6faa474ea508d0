#include "recipes/enzyme/lab.h"

#include <algorithm>

#include "recipes/enzyme/instrument_tests.h"

namespace regreen::enzyme {
namespace {

auto passes_in_first_round(const Visit& visit) {
  return std::ranges::count_if(visit.tests, [](const Ran& test) { return test.round == 0 && test.status == "passed"; });
}

}  // namespace

Round whole_file(const Script& script, std::string watch) {
  return {.last = static_cast<int>(script.cases().size()), .watch = std::move(watch)};
}

Result<Visit> Lab::survey(const Specimen& specimen) {
  const Round covering = whole_file(specimen.script, "coverage");
  Visit visit = TRY(run(specimen, {covering, whole_file(specimen.script, "enzyme")}));
  Strings added;
  for (const auto& path : visit.loaded) {
    if (switchboard_.knows(path) || path == specimen.script.path()) continue;
    const std::string text = project_.read(path, specimen.base).value_or(Content()).value_or("");
    if (!serves_tests(path, text) && switchboard_.add(path, text)) added.push_back(path);
  }
  if (added.empty() || !visit.error.empty()) return visit;

  const Visit covered = TRY(run(specimen, {covering}));
  if (covered.error.empty() && passes_in_first_round(covered) >= passes_in_first_round(visit)) {
    visit.coverage = covered.coverage;
  } else {
    for (const auto& path : added) switchboard_.withdraw(path);
  }
  return visit;
}

Result<Visit> Lab::run(const Specimen& specimen, const std::vector<Round>& rounds) {
  View stand_ins = switchboard_.copies(specimen.change);
  stand_ins.insert(specimen.base.begin(), specimen.base.end());
  stand_ins[specimen.script.path()] = instrumented(specimen.script);
  return jest_.visit(specimen.script.path(), stand_ins, rounds);
}

}  // namespace regreen::enzyme

#include "recipes/enzyme/lab.h"

#include <algorithm>

#include "judge/test_files.h"
#include "recipes/enzyme/instrument_tests.h"

namespace regreen::enzyme {
namespace {

auto count_in_first_round(const Visit& visit, std::string_view status) {
  return std::ranges::count_if(visit.tests, [&](const Ran& test) { return test.round == 0 && test.status == status; });
}

}  // namespace

Round whole_file(const Script& script, std::string watch) {
  return {.last = static_cast<int>(script.cases().size()), .watch = std::move(watch)};
}

Result<Visit> Lab::survey(const Specimen& specimen) {
  const std::vector rounds = {whole_file(specimen.script, "coverage"), whole_file(specimen.script, "enzyme")};
  Visit visit = TRY(run(specimen, rounds));

  // A test that only an earlier task's copy breaks must not pass for one that failed before.
  Strings untried;
  if (count_in_first_round(visit, "failed") > 0)
    std::ranges::copy_if(visit.loaded, std::back_inserter(untried),
                         [&](auto& path) { return switchboard_.is_enabled(path); });
  if (!untried.empty()) {
    switchboard_.set_enabled(untried, false);
    auto plain = run(specimen, rounds);
    switchboard_.set_enabled(untried, true);
    if (plain && plain->error.empty() &&
        count_in_first_round(*plain, "passed") <= count_in_first_round(visit, "passed"))
      untried.clear();
    else
      visit = TRY(std::move(plain));
  }
  if (!visit.error.empty()) return visit;

  std::map<std::string, std::string> sources;
  for (const auto& path : visit.loaded) {
    if (switchboard_.knows(path) || path == specimen.script.path()) continue;
    const Content text = TRY(read_if_file(project_, path, specimen.base));
    if (text && !serves_tests(path, *text)) sources[path] = *text;
  }
  for (const auto& [path, text] : sources) {
    if (switchboard_.add(path, text)) untried.push_back(path);
  }
  switchboard_.set_enabled(untried, false);
  if (const auto enabled = enable_harmless(specimen, untried, visit); !enabled) {
    for (const auto& path : untried) switchboard_.forget(path);  // so that the next task tries them again
    return tl::unexpected(enabled.error());
  }
  return visit;
}

// Enables the copies with which as many tests pass as in `survey`, by halves, and takes the coverage from that run.
Result<> Lab::enable_harmless(const Specimen& specimen, const Strings& paths, Visit& survey) {
  if (paths.empty()) return {};
  switchboard_.set_enabled(paths, true);
  const Visit covered = TRY(run(specimen, {whole_file(specimen.script, "coverage")}));
  if (covered.crashed) {
    return fail(Fault::environment, "Jest crashed or timed out on {} while its coverage was recorded: {}",
                project_.shown(specimen.script.path()), covered.error);
  }
  if (covered.error.empty() && count_in_first_round(covered, "passed") >= count_in_first_round(survey, "passed")) {
    survey.coverage = covered.coverage;
    return {};
  }
  switchboard_.set_enabled(paths, false);
  if (paths.size() == 1) return {};
  const auto middle = paths.begin() + std::ssize(paths) / 2;
  TRY(enable_harmless(specimen, {paths.begin(), middle}, survey));
  return enable_harmless(specimen, {middle, paths.end()}, survey);
}

// Another task may have landed an edit since the copies were made.
Result<> Lab::refresh(const View& base) {
  for (const auto& path : switchboard_.paths()) {
    const Content text = TRY(read_if_file(project_, path, base));
    text ? switchboard_.update(path, *text) : switchboard_.forget(path);
  }
  return {};
}

Result<Visit> Lab::run(const Specimen& specimen, const std::vector<Round>& rounds) {
  TRY(refresh(specimen.base));
  for (const auto& round : rounds) {
    if (!round.fault || switchboard_.is_live(round.fault->site)) continue;
    return fail(Fault::environment,
                "faults can no longer be planted in {} as they were when this task began; run it again",
                project_.shown(switchboard_.at(round.fault->site).path));
  }
  View stand_ins = switchboard_.copies(specimen.change);
  stand_ins.insert(specimen.base.begin(), specimen.base.end());
  stand_ins[specimen.script.path()] = instrumented(specimen.script);
  return jest_.visit(specimen.script.path(), stand_ins, rounds);
}

}  // namespace regreen::enzyme

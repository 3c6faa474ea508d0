#include "recipes/enzyme/mutation_runner.h"

#include <algorithm>

#include "judge/test_files.h"
#include "recipes/enzyme/instrument_tests.h"

namespace regreen::enzyme {
namespace {

auto count_in_first_round(const RunResult& visit, std::string_view status) {
  return std::ranges::count_if(visit.tests,
                               [&](const CaseResult& test) { return test.round == 0 && test.status == status; });
}

}  // namespace

RunRequest whole_file(const TestFile& script, std::string watch) {
  return {.last = static_cast<int>(script.cases().size()), .watch = std::move(watch)};
}

Result<RunResult> MutationRunner::survey(const FileVersion& version) {
  const std::vector rounds = {whole_file(version.script, "coverage"), whole_file(version.script, "enzyme")};
  RunResult visit = TRY(run(version, rounds));

  // A test that only an earlier task's copy breaks must not pass for one that failed before.
  Strings untried;
  if (count_in_first_round(visit, "failed") > 0)
    std::ranges::copy_if(visit.loaded, std::back_inserter(untried),
                         [&](auto& path) { return schemata_.is_enabled(path); });
  if (!untried.empty()) {
    schemata_.set_enabled(untried, false);
    auto plain = run(version, rounds);
    schemata_.set_enabled(untried, true);
    if (plain && plain->error.empty() &&
        count_in_first_round(*plain, "passed") <= count_in_first_round(visit, "passed"))
      untried.clear();
    else
      visit = TRY(std::move(plain));
  }
  if (!visit.error.empty()) return visit;

  std::map<std::string, std::string> sources;
  for (const auto& path : visit.loaded) {
    if (schemata_.knows(path) || path == version.script.path()) continue;
    const Content text = TRY(read_if_file(project_, path, version.base));
    if (text && !serves_tests(path, *text)) sources[path] = *text;
  }
  for (const auto& [path, text] : sources) {
    if (schemata_.add(path, text)) untried.push_back(path);
  }
  schemata_.set_enabled(untried, false);
  if (const auto enabled = enable_harmless(version, untried, visit); !enabled) {
    for (const auto& path : untried) schemata_.forget(path);  // so that the next task tries them again
    return tl::unexpected(enabled.error());
  }
  return visit;
}

// Enables the copies with which as many tests pass as in `survey`, by halves, and takes the coverage from that run.
Result<> MutationRunner::enable_harmless(const FileVersion& version, const Strings& paths, RunResult& survey) {
  if (paths.empty()) return {};
  schemata_.set_enabled(paths, true);
  const RunResult covered = TRY(run(version, {whole_file(version.script, "coverage")}));
  if (covered.crashed) {
    return fail(ErrorKind::environment, "Jest crashed or timed out on {} while its coverage was recorded: {}",
                project_.shown(version.script.path()), covered.error);
  }
  if (covered.error.empty() && count_in_first_round(covered, "passed") >= count_in_first_round(survey, "passed")) {
    survey.coverage = covered.coverage;
    return {};
  }
  schemata_.set_enabled(paths, false);
  if (paths.size() == 1) return {};
  const auto middle = paths.begin() + std::ssize(paths) / 2;
  TRY(enable_harmless(version, {paths.begin(), middle}, survey));
  return enable_harmless(version, {middle, paths.end()}, survey);
}

// Another task may have landed an edit since the copies were made.
Result<> MutationRunner::refresh(const FileOverlay& base) {
  for (const auto& path : schemata_.paths()) {
    const Content text = TRY(read_if_file(project_, path, base));
    text ? schemata_.update(path, *text) : schemata_.forget(path);
  }
  return {};
}

Result<RunResult> MutationRunner::run(const FileVersion& version, const std::vector<RunRequest>& rounds) {
  TRY(refresh(version.base));
  for (const auto& round : rounds) {
    if (!round.fault || schemata_.is_live(round.fault->site)) continue;
    return fail(ErrorKind::environment,
                "faults can no longer be planted in {} as they were when this task began; run it again",
                project_.shown(schemata_.at(round.fault->site).path));
  }
  FileOverlay virtual_files = schemata_.copies(version.change);
  virtual_files.insert(version.base.begin(), version.base.end());
  virtual_files[version.script.path()] = instrumented(version.script);
  return jest_.visit(version.script.path(), virtual_files, rounds);
}

}  // namespace regreen::enzyme

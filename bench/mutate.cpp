// usage: mutate COMMAND SOURCE...
// Runs each mutant of the sources on the tests that cover it, up to the first failure, and prints the counts as JSON.
// bench/mutants.py sets that beside other tools.

#include <cstdio>

#include "base/json.h"
#include "mutation/edit_runner.h"
#include "mutation/selection.h"

namespace regreen {
namespace {

Result<Json> mutate(const std::string& command, const Strings& paths) {
  const Project project = TRY(Project::find("."));
  const auto workspace = TRY(Workspace::open(project, {}));
  TestSession session(*workspace, command, {});
  const TestReport report = TRY(session.run({}, {.measures_coverage = true}));
  if (!report.green() || !report.coverage)
    return fail(ErrorKind::usage, "the tests fail, or give no coverage:\n{}", report.exit.output);

  std::map<std::string, std::string> texts;
  Mutants mutants;
  for (const auto& path : paths) append(mutants, mutants_in(Source(path, texts[path] = TRY(read_file(path)))));

  // The tests that cover a mutant count as a group.
  std::map<TestGroup, std::vector<MutantId>> by_tests;
  for (MutantId id = 0; id < mutants.size(); ++id) {
    TestGroup tests;
    for (const auto& test : report.tests) {
      const auto lines = report.coverage->by_test.find(test.id);
      const bool covers = reaches(report.coverage->outside_tests, mutants[id]) ||
                          (lines != report.coverage->by_test.end() && reaches(lines->second, mutants[id]));
      if (covers && test.outcome == Outcome::passed) tests.push_back(&test);
    }
    if (!tests.empty()) by_tests[tests].push_back(id);
  }
  std::vector<TestGroup> groups;
  MutantPlan plan;
  for (const auto& [tests, ids] : by_tests) {
    plan[groups.size()] = ids;
    groups.push_back(tests);
  }

  const auto edit = [&](MutantId id) {
    return FileOverlay{{mutants[id].path, apply_edits(texts.at(mutants[id].path), {mutants[id].edit})}};
  };
  constexpr std::array kOutcomes = {"killed", "survived", "timed_out", "build_failed", "runner_error"};
  std::map<std::string, int> counts;
  for (const auto& [group, row] :
       TRY(EditRunner(session, report, groups, edit, EditRunner::Effort::one_run).run(plan))) {
    for (const auto& [mutant, result] : row) ++counts[kOutcomes.at(static_cast<std::size_t>(result.outcome))];
  }
  return Json(counts);
}

}  // namespace
}  // namespace regreen

int main(int count, char** values) try {
  if (count < 3) throw std::invalid_argument("usage: mutate COMMAND SOURCE...");
  const auto counts = regreen::mutate(values[1], {values + 2, values + count});
  if (!counts) throw std::runtime_error(counts.error().message);
  std::puts(counts->dump().c_str());
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

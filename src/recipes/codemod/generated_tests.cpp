#include "recipes/codemod/generated_tests.h"

#include <algorithm>

#include "base/assets.h"
#include "base/shell.h"
#include "judge/outcomes.h"
#include "testing/run_tests.h"

namespace regreen::codemod {
namespace {

Runner runner_of_modules(std::string command, std::string_view library) {
  return {std::move(command), "codemod.test.mjs",
          fill(asset("codemod/templates/test_imports.mjs.txt"), {{"library", std::string(library)}}), "here"};
}

}  // namespace

Result<Runner> runner_for(Workspace& workspace, const Folder& folder) {
  const fs::path place = workspace.project().root / folder.path;
  std::vector<Runner> runners;
  if (is_installed("vitest", place)) runners.push_back(runner_of_modules("npx vitest run", "vitest"));
  if (is_installed("jest", place))
    runners.push_back({"npx jest --runTestsByPath", "codemod.test.js",
                       std::string(asset("codemod/templates/test_imports.js.txt")), "__dirname"});
  for (const auto& runner : runners) {
    const std::string path = folder.inside(runner.test_file_name);
    const FileOverlay trial = {
        {path, runner.imports + "test('runs here', () => assert.ok(fs.existsSync(" + runner.folder + ")));\n"}};
    if (TRY(run_tests_in(workspace, trial, runner, {path})).empty()) return runner;
  }
  return runner_of_modules("node --test", "node:test");
}

std::string test_text(const Runner& runner, const Folder& folder) {
  return fill(asset("codemod/templates/test.txt"), {{"imports", std::string(trim(runner.imports))},
                                                    {"folder", runner.folder},
                                                    {"codemod", fs::path(folder.codemod_path).filename()}});
}

Samples new_fixtures(const Folder& folder, const Samples& samples, const std::vector<Transformed>& results) {
  Samples fixtures;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Sample& sample = samples[i];
    // Skip a generated variation that the codemod merely ignores, since as a fixture it would block a later
    // improvement. Also skip CRLF samples, since git may rewrite line endings.
    const bool is_worth_keeping =
        sample.origin == Origin::mechanical
            ? (sample.must_stay() || results[i].output != sample.text) && !contains(sample.text, "\r")
            : sample.origin == Origin::example || sample.origin == Origin::variation;
    if (!is_worth_keeping || std::ranges::count(folder.fixtures, sample.text, &Sample::text) > 0) continue;
    std::string name = sample.name;
    for (int number = 2; std::ranges::count(folder.fixtures, name, &Sample::name) > 0; ++number)
      name = fmt::format("{}-{}", sample.name, number);
    fixtures.push_back({Origin::fixture, name, sample.extension, sample.text, results[i].output,
                        folder.inside(fmt::format("{}/{}.input{}", kFixtures, name, sample.extension))});
  }
  return fixtures;
}

ChangeSet files_of(const Samples& fixtures, const std::vector<Transformed>& results) {
  ChangeSet files;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Sample& fixture = fixtures[i];
    if (results[i].output != fixture.expected || results[i].has_printer_damage) continue;
    files[fixture.path] = {std::nullopt, fixture.text};
    files[fixture.path.substr(0, fixture.path.rfind(".input")) + ".output" + fixture.extension] = {std::nullopt,
                                                                                                   fixture.expected};
  }
  return files;
}

Result<Findings> run_tests_in(Workspace& workspace, const FileOverlay& overlay, const Runner& runner,
                              const Strings& tests) {
  std::string command = runner.command;
  for (const auto& test : tests) command += " " + shell_path(workspace.project().shown(test));
  TRY(workspace.reset(overlay));
  return failures_of(TRY(run_tests(workspace, {command})));
}

}  // namespace regreen::codemod

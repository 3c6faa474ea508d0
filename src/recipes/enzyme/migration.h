#pragma once

#include "judge/check_context.h"
#include "recipes/enzyme/jest_dom_setup.h"
#include "recipes/enzyme/mutation_runner.h"
#include "recipes/lazy_reader.h"
#include "recipes/options.h"

namespace regreen::enzyme {

// The state of one test file's migration. The checks compare each change with `before` and `recording`.
struct Migration {
  TaskContext& task;
  const RecipeOptions& options;
  MutationRunner& runner;
  std::string path;
  LazyReader files;
  std::optional<TestFile> before;
  RunResult recording;              // the recorded run of the original file
  std::optional<TestFile> inlined;  // `before` with copies of the helpers that use its wrappers, if there are any
  JestDomSetup jest_dom;
  Strings removal_files;  // for `verify`: the files that the diff takes Enzyme out of

  // Reads the project's files as they are after `change`.
  Reader reader(const ChangeSet& change);

  // Whether the tests load `file`, and it is not a test helper or a set-up file.
  bool is_component(const std::string& file);

  // The test file after the change.
  Result<const TestFile*> after(CheckContext& context);
};

// A case of the original, and the case that takes its place.
struct CasePair {
  const Case* before;
  const Case* after;
};

// The cases that the change rewrites and that passed before and after, as check_cases has found.
struct ComparableCases {
  std::vector<CasePair> pairs;
};

Tally tally_of(const RunResult& run);

// Removes the stack trace, whose line numbers refer to the instrumented copy and would mislead.
std::string without_stack(const std::string& message);

void add_caveat(Strings& caveats, std::string_view about, Strings titles);

// Objects if the new case has fewer assertions than the old case. Used when no mutant can show that the new case is as
// strong.
Findings check_assertion_count(const Migration& migration, const CasePair& pair, const TestFile& after);

// These checks are defined in check_*.cpp.
Result<CheckResult> check_other_files(Migration& migration, CheckContext& context);
Result<CheckResult> check_cases_are_kept(Migration& migration, CheckContext& context);
Result<CheckResult> check_cases(Migration& migration, CheckContext& context);
Result<CheckResult> check_parity(Migration& migration, CheckContext& context);
Result<CheckResult> check_related_tests(Migration& migration, CheckContext& context);

// Runs `command` afresh before and after `change`, and objects to each test that is lost or no longer passes.
Result<CheckResult> check_same_results(TaskContext& task, const ChangeSet& change, const std::string& command,
                                       const std::string& evidence);

// The same for all tests, where `change` takes Enzyme out of the project.
Result<CheckResult> check_suite_without_enzyme(TaskContext& task, const ChangeSet& change,
                                               const std::string& jest_command);

// The cases of `now` that are still on Enzyme.
CheckResult check_progress(const Migration& migration, const TestFile& now);

}  // namespace regreen::enzyme

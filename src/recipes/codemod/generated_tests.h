#pragma once

#include "recipes/codemod/folder.h"
#include "recipes/codemod/warm_node.h"

namespace regreen::codemod {

// The fixtures and the test file that are generated beside a codemod.

// A test runner, and how the generated test file is written for it.
struct Runner {
  std::string command;  // test paths are appended
  std::string test_file_name;
  std::string imports;
  std::string folder;  // a JavaScript expression for the test's folder
};

// The project's Vitest or Jest, if it runs a test placed in the codemod's folder. Otherwise `node --test`.
Result<Runner> runner_for(Workspace& workspace, const Folder& folder);

std::string test_text(const Runner& runner, const Folder& folder);

// Fixtures for the samples that have none yet.
Samples new_fixtures(const Folder& folder, const Samples& samples, const std::vector<Transformed>& results);

// The input and output files for the fixtures. `results` come from rerunning the codemod under the fixtures' own names,
// and a fixture whose output then differs is left out. So is one that plain jscodeshift, which the test runs, gets
// wrong.
ChangeSet files_of(const Samples& fixtures, const std::vector<Transformed>& results);

// Resets the workspace to `overlay`, runs the tests, and returns their failures.
Result<Findings> run_tests_in(Workspace& workspace, const FileOverlay& overlay, const Runner& runner,
                              const Strings& tests);

}  // namespace regreen::codemod

#pragma once

#include "recipes/codemod/folder.h"
#include "recipes/codemod/warm_node.h"

namespace regreen::codemod {

// A way to run tests, and the form that the delivered test takes for it.
struct Runner {
  std::string command;  // files go at its end
  std::string test_name;
  std::string imports;
  std::string folder;  // an expression for the test's own
};

// The project's own, if it takes a test in the codemod's folder for one of its tests, and else node --test.
Result<Runner> runner_for(Workspace& workspace, const Folder& folder);

std::string test_text(const Runner& runner, const Folder& folder);

// Fixtures for the samples that have none yet.
Samples new_fixtures(const Folder& folder, const Samples& samples, const std::vector<Transformed>& results);

// The pairs of those that give the same output under their own names, where `results` is what they give.
ChangeSet files_of(const Samples& fixtures, const std::vector<Transformed>& results);

// Starts afresh with `overlay`, and gives what keeps these tests from passing.
Result<Findings> run_tests_in(Workspace& workspace, const FileOverlay& overlay, const Runner& runner,
                              const Strings& tests);

}  // namespace regreen::codemod

#pragma once

// The edits outside the test files: those that let both runners work side by side, and those that take Jest out.

#include "recipes/vitest/survey.h"

namespace regreen::vitest {

struct ProjectEdits {
  ChangeSet change;
  Strings caveats;
};

// Where the rewritten copy of one of Jest's set-up files goes.
std::string copy_for_vitest(const std::string& name);

// They depend on no test file, so that every task makes the same edits, which then merge.
Result<ProjectEdits> edits_for_both_runners(const Survey& survey, const Project& project, const FileOverlay& base);

Result<ProjectEdits> edits_without_jest(const Survey& survey, const Project& project);

}  // namespace regreen::vitest

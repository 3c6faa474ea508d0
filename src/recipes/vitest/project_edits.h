#pragma once

// The edits outside the test files: those that let both runners work side by side, and those that take Jest out.

#include "recipes/vitest/survey.h"

namespace regreen::vitest {

struct ProjectEdits {
  ChangeSet change;
  Strings caveats;
};

// They depend on no test file, so that every task makes the same edits, which then merge.
Result<ProjectEdits> edits_for_both_runners(const Survey& survey, const Project& project, const FileOverlay& base);

Result<ProjectEdits> edits_without_jest(const Survey& survey, const Project& project);

}  // namespace regreen::vitest

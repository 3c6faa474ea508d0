#pragma once

#include "judge/changed_file.h"
#include "mutation/selection.h"

namespace regreen {

// What a change does to tests.
class EditedTests {
 public:
  // `old_paths` has the path that each moved file had, by its new path.
  EditedTests(const ChangedFiles& files, const std::map<std::string, std::string>& old_paths);

  // Layout and comments make no difference.
  bool empty() const { return files_.empty(); }

  // The edited files that had tests, by their paths before the change.
  Strings test_files() const;

  // Whether the change may alter what `test` does: its own code, the code around it, or a helper's.
  bool affects(const TestResult& test) const;

  // The words of a test's code, and those that the change took out of the test or of the code around it.
  WordSet words_of(const TestResult& test) const;
  WordSet dropped_from(const TestResult& test) const;

  // The test's line after the change, or 0 if the test is not found.
  int line_of(const TestResult& test) const;

 private:
  struct File {
    ChangedFile versions;
    bool changes_shared_code = false;  // outside any test
    WordSet dropped_from_shared_code;
  };

  std::map<std::string, File> files_;  // by the path before the change
  bool edits_a_helper_ = false;
};

}  // namespace regreen

#pragma once

// Tests that live in a file which may be edited.

#include "judge/changed_file.h"
#include "testing/test_report.h"

namespace regreen {

// Sets `file.holds_tests` and `file.runs_examples` from what `command` ran in `baseline`. A test-like name alone does
// not make a function a test.
void find_inner_tests(ChangedFile& file, const TestReport& baseline, const std::string& command,
                      const std::vector<Source>& tests);

// A finding for each test that the change removes or edits.
Findings check_tests_kept(const ChangedFile& file);

// The same for what tests depend on: doctests, fixtures, and values and helpers that only tests use.
Findings check_test_values_kept(const ChangedFile& file);

}  // namespace regreen

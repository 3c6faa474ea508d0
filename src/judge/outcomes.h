#pragma once

// Comparing what two runs of one command did.

#include <map>
#include <set>
#include <string>
#include <vector>

#include "syntax/source.h"
#include "testing/pairing.h"
#include "testing/test_report.h"

namespace regreen {

// "a, b, c, d, e and 3 more".
std::string first_few(const Strings& names);

// Printable text on one line, which ends in "…" if it is longer than `limit`.
std::string clipped(std::string_view text, std::size_t limit);

// The tally, unless there is only an exit status to go by.
std::optional<Tally> tally_of(const TestReport& report);

// Objects to each test that is gone, has turned skipped, or has gone from pass to fail. If the baseline could not
// list its tests, those declared in `tests` are expected. Tests may move between the `edited` files.
Findings check_no_test_lost(const TestReport& baseline, const TestReport& report, const std::vector<Source>& tests,
                            const std::set<std::string>& edited = {});

// Every reason why a run is not green.
Findings failures_of(const TestReport& report);

// The finding for a failed command that need not be a test runner, such as a linter.
Finding failure_of_command(const std::string& command, const Exit& exit);

// Without first steps such as `cd app &&`.
std::string without_set_up(std::string command);

std::set<std::string> paths_in(const ChangeSet& change);

}  // namespace regreen

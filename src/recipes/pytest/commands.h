#pragma once

// unittest finds no test in a plain class, and before Python 3.12 it then exits with 0. So a command that still starts
// unittest stays green while it loses each file that has moved.

#include "journal/records.h"
#include "recipes/pytest/rules/suite.h"

namespace regreen::pytest {

constexpr std::string_view kCommandsCheck = "test-commands";

// Each line in `paths` that would miss the tests of the `moved` files, and each moved file that pytest would not find.
Findings commands_that_miss(const Strings& moved, const Strings& paths, const ReadModule& read);

bool has_unittest_command(std::string_view text);

}  // namespace regreen::pytest

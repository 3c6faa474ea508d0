#pragma once

#include "recipes/enzyme/test_file.h"

namespace regreen::enzyme {

// The test file as the probe runs it: declared once for each round, with numbered cases and with hooks around each use
// of a wrapper.
std::string instrumented(const TestFile& file);

// The id of a member access or a call in a recording.
int site_of(const Node& member_or_callee);

// `body` after the comments that open `source`, which may be pragmas, and with type checking turned off.
std::string under_pragmas_of(const Source& source, const std::string& body);

}  // namespace regreen::enzyme

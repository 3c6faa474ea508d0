#pragma once

#include "recipes/enzyme/test_file.h"

namespace regreen::enzyme {

// The file as recipes/enzyme/probe/visit.cjs runs it: in rounds, with its cases numbered and its uses of wrappers in
// view.
std::string instrumented(const TestFile& script);

// The number by which the probes know a member's access, or a call.
int site_of(const Node& member_or_callee);

// `body` after the comments that open `source`, which may be pragmas, and with type checking turned off.
std::string under_pragmas_of(const Source& source, const std::string& body);

}  // namespace regreen::enzyme

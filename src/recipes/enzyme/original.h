#pragma once

#include "recipes/enzyme/packages.h"
#include "recipes/enzyme/probe_protocol.h"
#include "recipes/enzyme/test_file.h"

namespace regreen::enzyme {

// A file of Enzyme tests, and all that proposers may know about it.
struct Original {
  const TestFile& script;
  const RunResult& survey;
  const Packages& packages;
};

}  // namespace regreen::enzyme

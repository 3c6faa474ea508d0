#pragma once

#include "recipes/enzyme/packages.h"
#include "recipes/enzyme/probe_protocol.h"
#include "recipes/enzyme/test_file.h"

namespace regreen::enzyme {

// A test file before migration, with its recording and the project's package versions.
struct Original {
  const TestFile& file;
  const RunResult& recording;
  const Packages& packages;
};

}  // namespace regreen::enzyme

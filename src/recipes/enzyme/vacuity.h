#pragma once

#include "journal/records.h"
#include "recipes/enzyme/test_file.h"

namespace regreen::enzyme {

// The data used to decide whether the project could ever render a given role or test id.
struct RenderableNames {
  std::set<std::string> roles;  // seen while recording
  std::string code;             // the old tests, and the sources that they load
};

// Finds assertions in `now` that would pass on a broken component, unless `old` had the same weakness.
Findings check_vacuity(const TestFile& before, const Case& old, const TestFile& after, const Case& now,
                       const RenderableNames& renderable);

}  // namespace regreen::enzyme

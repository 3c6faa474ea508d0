#pragma once

#include "journal/records.h"
#include "recipes/enzyme/test_file.h"

namespace regreen::enzyme {

// Whether the project could ever render an element with this role, or this test id.
struct Vocabulary {
  std::set<std::string> roles;  // seen while recording
  std::string code;             // of the sources that the tests load, and of the old tests
};

// The assertions of `now` that pass on a broken component, where `old` had no such weakness.
Findings check_vacuity(const TestFile& before, const Case& old, const TestFile& after, const Case& now,
                       const Vocabulary& vocabulary);

}  // namespace regreen::enzyme

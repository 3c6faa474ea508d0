#pragma once

#include "recipes/enzyme/test_file.h"

namespace regreen::enzyme {

// The statement in an afterEach or afterAll hook that contains `node`, if that statement only unmounts a wrapper.
Node cleanup_around(const TestFile& file, const Node& node);

}  // namespace regreen::enzyme

#pragma once

#include "recipes/enzyme/test_file.h"

namespace regreen::enzyme {

// The statement or body in an afterEach or afterAll that holds `node`, if all that it does is unmount a wrapper.
Node cleanup_around(const TestFile& script, const Node& node);

}  // namespace regreen::enzyme

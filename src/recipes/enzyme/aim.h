#pragma once

#include "recipes/enzyme/script.h"
#include "recipes/enzyme/switchboard.h"

namespace regreen::enzyme {

// The faults worth trying on a case, the likeliest to be caught first. All lie in code that it executes.
std::vector<Bug> aim_at(const Case& test, const Script& script, const Visit& survey, const Switchboard& switchboard);

// A class in a selector only finds a node, unless the title says that the test is about classes.
bool is_about_classes(const Case& test);

}  // namespace regreen::enzyme

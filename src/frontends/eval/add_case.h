#pragma once

#include "workspace/project.h"

namespace regreen::eval {

// Turns a task of a real run into a case of `suite`, and gives the case's folder. `target` may be empty if the run had
// only one task.
Result<fs::path> add_case(const Project& project, const fs::path& suite, const std::string& run_id, std::string target);

}  // namespace regreen::eval

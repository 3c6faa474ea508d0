#pragma once

#include "workspace/project.h"

namespace regreen {

// Has every secret masked that the project's tests can come across: those in the environment, and those in the files
// that a model is not shown. Call it before any thread starts.
Result<> register_secrets_of(const Project& project, const Strings& arguments);

}  // namespace regreen

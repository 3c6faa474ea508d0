#pragma once

#include "workspace/project.h"

namespace regreen {

// Registers for masking every secret that the project's tests could print: values from the environment, and from the
// files that are hidden from models. Call this before any thread starts.
Result<> register_secrets_of(const Project& project, const Strings& arguments);

}  // namespace regreen

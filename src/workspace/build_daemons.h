#pragma once

#include "base/process.h"

namespace regreen {

// Variables that make Gradle and mvnd look for their daemons in `folder`. A daemon of the user's runs outside the
// workspace, so it would build and test the user's own files.
Environment private_build_daemons(const fs::path& folder);

}  // namespace regreen

#pragma once

#include "syntax/source.h"
#include "workspace/project.h"

namespace regreen {

// The project's files that `tests` may run, for a runner that measures no coverage: those that they import or name,
// directly or through another file, and then those of the same language that define a function which they name.
Result<Strings> files_reached_from(const std::vector<Source>& tests, const Project& project,
                                   const FileOverlay& overlay);

// Only the files that `tests` import.
Strings files_imported_by(const std::vector<Source>& tests, const Project& project, const FileOverlay& overlay);

}  // namespace regreen

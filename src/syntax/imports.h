#pragma once

#include "syntax/source.h"

namespace regreen {

// Candidate paths of the files that `source` imports, searching its own folder and `folders`.
Strings possible_imports(const Source& source, const Strings& folders);

// The folders in which imports are usually resolved, if the tests run in `folder`.
Strings usual_import_folders(const std::string& folder);

}  // namespace regreen

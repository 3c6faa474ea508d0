#pragma once

#include "syntax/source.h"

namespace regreen {

// The paths at which the files that `source` imports may lie, if `folders` are where the language looks.
Strings possible_imports(const Source& source, const Strings& folders);

// Where languages look for what is imported, if the tests run in `folder`.
Strings usual_import_folders(const std::string& folder);

}  // namespace regreen

#pragma once

#include <vector>

#include "runners/ledger.h"
#include "syntax/source.h"
#include "workspace/project.h"

namespace regreen {

// The files that a shell command names, and those under the folders that it names if `with_folders`.
Strings files_named_by(const std::string& command, const Project& project, const View& view, bool with_folders);

// The files of the tests in `ledger`, those of failing tests first, and then the files of data that they draw on.
Result<std::vector<Source>> find_test_files(const Ledger& ledger, const std::string& command, const Strings& targets,
                                            const Project& project, const View& view);

}  // namespace regreen

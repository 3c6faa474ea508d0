#pragma once

#include <set>

#include "workspace/project.h"

namespace regreen {

// A finding for each definition or module that `change` removes and that another file still uses. The other files are
// read from `overlay`. The paths in `excused` are skipped.
Result<Findings> check_removals_unused(const Project& project, const ChangeSet& change, const FileOverlay& overlay,
                                       const std::set<std::string>& excused);

// A name that `user` starts to use and that only `definer` brings in, or empty.
std::string new_name_taken_from(const ChangeSet& definer, const ChangeSet& user);

}  // namespace regreen

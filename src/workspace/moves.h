#pragma once

#include "workspace/project.h"

namespace regreen {

// For each new file that takes the place of a removed file, the removed file's path.
std::map<std::string, std::string> moves_in(const ChangeSet& change);

// File modes, keyed by path.
using Modes = std::map<std::string, fs::perms>;

// The modes that the new files of `change` inherit from the user's files that they replace.
Modes modes_after_moves(const Project& project, const ChangeSet& change);

}  // namespace regreen

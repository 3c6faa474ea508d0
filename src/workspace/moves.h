#pragma once

#include "workspace/project.h"

namespace regreen {

// For each new file that takes the place of a removed file, the removed file's path.
std::map<std::string, std::string> moves_in(const ChangeSet& change);

// By path.
using Modes = std::map<std::string, fs::perms>;

// The modes that the new files of `change` take over from the user's files that they replace.
Modes modes_after_moves(const Project& project, const ChangeSet& change);

}  // namespace regreen

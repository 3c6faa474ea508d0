#pragma once

// Changes to the user's tree that can be taken back after a crash. The caller holds the root's exclusive lock.

#include "journal/journal.h"
#include "workspace/project.h"

namespace regreen {

Result<> swap_in(const Project& project, Journal& journal, const std::string& path, const Content& content);

// What to do with a file that holds neither its original nor what was swapped in. The other version is saved.
enum class Altered {
  restore,  // a command has just run, and most likely did it
  keep,     // regreen died, and the user has most likely worked on it since
};

// Puts back every original. Gives a line for each version that it had to save.
Result<Strings> swap_back(const Project& project, Journal& journal, Altered altered);

}  // namespace regreen

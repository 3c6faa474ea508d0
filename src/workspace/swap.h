#pragma once

// Changes to the user's tree that can be taken back after a crash. The caller holds the root's exclusive lock.

#include "journal/journal.h"
#include "workspace/project.h"

namespace regreen {

// `mode` is for a new file.
Result<> swap_in(const Project& project, Journal& journal, const std::string& path, const Content& content, Mode mode);

// What to do with a file that holds neither its original nor what was swapped in. The other version is saved.
enum class Altered {
  restore,  // a command has just run, and most likely did it
  keep,     // regreen died, and the user has most likely worked on it since
};

// Puts back every original. Gives lines for the user.
Result<Strings> swap_back(const Project& project, Journal& journal, Altered altered);

// Where the user's own file is at this moment, whether or not another stands in its place.
fs::path original_of(const Project& project, const std::string& path);

// For once the journal has made the swaps final.
void forget_originals(const Project& project);
bool has_originals(const Project& project);

// Takes away the folders that were made for the file at `path`, unless something is in them.
void remove_empty_folders(const Project& project, const fs::path& path, const fs::path& made_below);

}  // namespace regreen

#pragma once

#include "journal/journal.h"
#include "workspace/project.h"

namespace regreen {

// Puts the whole change into the user's tree, or none of it. Gives the files that no longer hold what was judged;
// with any, nothing has landed.
Result<Strings> land(const Project& project, Journal& journal, const TaskKey& task, const ChangeSet& change);

// What replacing these files does that their diff does not show, a line each.
Strings surprises_of_landing(const Project& project, const Strings& paths);

struct Undone {
  Strings restored;
  Strings changed_since;  // files for whose sake a task's change was left as it is
};

Result<Undone> undo(const Project& project, Journal& journal, const std::string& run);

// Takes back what a run that died left in the tree. Gives lines for the user.
Result<Strings> recover(const Project& project, Journal& journal);

}  // namespace regreen

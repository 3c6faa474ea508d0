#pragma once

#include "journal/journal.h"
#include "workspace/project.h"

namespace regreen {

// Applies the change to the user's tree atomically. Returns the files that have changed since the change was judged. If
// there are any, nothing lands. `needed` names files that earlier tasks of the run have landed and that this change may
// depend on. undo() leaves those in place for as long as this change stays.
Result<Strings> land(const Project& project, Journal& journal, const TaskKey& task, const ChangeSet& change,
                     const Strings& needed = {});

// Warnings about replacing these files that a diff cannot show, such as broken hard links.
Strings landing_warnings(const Project& project, const Strings& paths);

struct UndoResult {
  Strings restored;
  Strings changed_since;  // files edited after landing, whose tasks were therefore not undone
};

Result<UndoResult> undo(const Project& project, Journal& journal, const std::string& run);

// Restores the files that a crashed run left replaced. Returns notices for the user.
Result<Strings> recover(const Project& project, Journal& journal);

}  // namespace regreen

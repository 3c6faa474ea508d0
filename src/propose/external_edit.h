#pragma once

#include "propose/draft.h"
#include "workspace/workspace.h"

namespace regreen {

struct ExternalEdit {
  ChangeSet change;   // the draft's change, plus the command's edits
  Strings discarded;  // files that the command changed or created outside its scope
  Exit exit;
};

// Runs a shell command on the draft, with `input` on its stdin and without the files that the scope hides. The edits of
// a failing command are discarded. Fails if there is no such program.
Result<ExternalEdit> edit_by_command(Workspace& workspace, const Draft& draft, const std::string& command,
                                     const std::string& input, TimeLimits limits);

}  // namespace regreen

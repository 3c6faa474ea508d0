#pragma once

#include "propose/draft.h"
#include "workspace/workspace.h"

namespace regreen {

struct OutsideEdit {
  ChangeSet change;   // the draft's, with what the command did on top
  Strings discarded;  // the files that it changed or made, and may not
  Exit exit;
};

// Runs a shell command on the draft, with `input` on its stdin and without the files that the scope hides.
// A command that fails has edited nothing. Fails if there is no such program.
Result<OutsideEdit> edit_by_command(Workspace& workspace, const Draft& draft, const std::string& command,
                                    const std::string& input, TimeLimits limits);

}  // namespace regreen

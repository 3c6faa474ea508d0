#pragma once

#include <optional>

#include "judge/verdict.h"
#include "workspace/workspace.h"

namespace regreen {

// Runs a command of --check on `overlay`, with `paths` where {file} stands. Gives a finding if it fails.
Result<std::optional<Finding>> run_user_check(Workspace& workspace, const FileOverlay& overlay,
                                              const std::string& check, const Strings& paths,
                                              std::optional<Seconds> timeout);

// Each that fails is an objection, and each that passes is evidence.
Result<> run_user_checks(Workspace& workspace, const FileOverlay& overlay, const Strings& checks, const Strings& paths,
                         std::optional<Seconds> timeout, Verdict& verdict);

}  // namespace regreen

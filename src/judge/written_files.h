#pragma once

#include "judge/baseline.h"
#include "judge/scope.h"

namespace regreen {

// The sources and tests that the last run, on `overlay`, has altered, and the baseline's did not.
Result<Findings> writes_to_sources(const Workspace& workspace, const FileOverlay& overlay, const Baseline& baseline,
                                   const Scope& scope);

}  // namespace regreen

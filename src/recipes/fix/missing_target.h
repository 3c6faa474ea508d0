#pragma once

#include "syntax/source.h"
#include "testing/test_report.h"
#include "workspace/project.h"

namespace regreen {

// Fails if a missing target is more likely a typo than a file to create. `may_edit_others` says that another file may
// be edited too, and could import the target.
Result<> check_missing_target(const std::string& target, bool may_edit_others, const TestReport& baseline,
                              const std::vector<Source>& tests, const Project& project);

}  // namespace regreen

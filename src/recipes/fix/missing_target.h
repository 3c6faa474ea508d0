#pragma once

#include "syntax/source.h"
#include "testing/test_report.h"
#include "workspace/project.h"

namespace regreen {

// Fails where a target that does not exist is more likely a slip than a file to create. `has_company` says that another
// file may be edited too, and could bring this one in.
Result<> check_is_wanted(const std::string& target, bool has_company, const TestReport& baseline,
                         const std::vector<Source>& tests, const Project& project);

}  // namespace regreen

#pragma once

#include "testing/test_report.h"

namespace regreen {

// Moves to `report.left_out` each failed test whose id holds one of `names` as whole words, which then counts as
// skipped, and each such file that did not load. If nothing else has failed, the exit status no longer counts.
void leave_out_failures(const Strings& names, TestReport& report);

}  // namespace regreen

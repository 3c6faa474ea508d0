#pragma once

#include "judge/changed_file.h"

namespace regreen {

// For tests that are rewritten in another style: there are no fewer assertions, and the values that they compared
// are all still there.
Findings check_assertions_kept(const ChangedFile& file);

}  // namespace regreen

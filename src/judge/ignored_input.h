#pragma once

#include "judge/changed_file.h"

namespace regreen {

// Whether the code may return `answers`, the values that the tests expect, regardless of its input. Test runs cannot
// tell such code from a state machine, whose results also depend on earlier calls. But a state machine's states are
// names, and it either reads its input or takes none.
bool may_ignore_input(const ChangedFile& file, const Literals& answers, const std::vector<Source>& tests);

}  // namespace regreen

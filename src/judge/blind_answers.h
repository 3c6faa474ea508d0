#pragma once

#include "judge/changed_file.h"

namespace regreen {

// Whether the code may give out `answers` with no regard to its input. Runs cannot tell that from a state machine,
// whose answers depend on earlier calls too. But its states are names, and it reads its input or is given none.
bool may_answer_blindly(const ChangedFile& file, const Literals& answers, const std::vector<Source>& tests);

}  // namespace regreen

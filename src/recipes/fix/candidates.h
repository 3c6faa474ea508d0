#pragma once

#include "propose/draft.h"
#include "recipes/fix/ranking.h"

namespace regreen {

// The files of code in which to look for the fault, as the model would see them. All, in a project of ordinary size.
// Otherwise the targets, the files that the failures run or name, and those that share the most words with them.
Result<std::vector<Source>> candidate_files(const Draft& draft, const Clues& clues);

}  // namespace regreen

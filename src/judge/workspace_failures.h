#pragma once

#include "judge/bench.h"

namespace regreen {

// Fails, with the cause and the remedy, if `ledger` shows a failure that the workspace itself has caused: a refused
// write, or a file or variable that it hides. Such tests may be green outside, and must not get "fixed".
Result<> check_not_caused_by_workspace(const Ledger& ledger, Bench& bench, const View& view, const Strings& targets);

}  // namespace regreen

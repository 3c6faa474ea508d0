#pragma once

// Writes mutants into Ruby code, each behind a switch. A booted application can then try any of them, even one in a
// callback, which could not be loaded a second time.

#include "mutation/kill_matrix.h"
#include "mutation/mutant.h"

namespace regreen::speedup {

// Whether a switch for the mutant leaves each line where it is. Only Ruby can tell whether the switch compiles.
bool can_be_switched(const Source& source, const Mutant& mutant);

// The source's text, in which each of `ids` is on while `$regreen_mutant` is that id.
std::string with_switches(const Source& source, const Mutants& mutants, const std::vector<MutantId>& ids);

}  // namespace regreen::speedup

#pragma once

#include "propose/proposer.h"
#include "recipes/speedup/spec_comparer.h"

namespace regreen::speedup {

// Makes a plan, runs it, and plans again with constraints from the violations, until there are none. Proposes one
// change. `saved` is the original spec as it is on disk.
std::unique_ptr<Proposer> make_rules(SpecComparer& comparer, std::string saved, Emit emit);

}  // namespace regreen::speedup

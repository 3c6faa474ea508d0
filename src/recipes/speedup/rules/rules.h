#pragma once

#include "propose/proposer.h"
#include "recipes/speedup/profile.h"
#include "recipes/speedup/rubocop.h"
#include "recipes/speedup/spec_comparer.h"

namespace regreen::speedup {

// Makes a plan, runs it, and plans again with constraints from the violations, until there are none. Proposes one
// change. `profile` is the original's, and `saved` is the original as it is on disk.
std::unique_ptr<Proposer> make_rules(SpecComparer& comparer, Rubocop& rubocop, const Profile& profile,
                                     std::string saved, Emit emit);

}  // namespace regreen::speedup

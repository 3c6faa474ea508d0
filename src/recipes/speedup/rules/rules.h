#pragma once

#include "propose/proposer.h"
#include "recipes/speedup/examiner.h"

namespace regreen::speedup {

// Plans, tries the plan, learns from the complaints and plans again, until there are none. Proposes once.
// `saved` is the original as it is on disk.
std::unique_ptr<Proposer> make_rules(Examiner& examiner, std::string saved, Emit emit);

}  // namespace regreen::speedup

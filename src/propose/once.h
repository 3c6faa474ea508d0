#pragma once

#include <memory>

#include "propose/proposer.h"

namespace regreen {

// A proposer for rules that offer at most one change. `why_none` explains why there is no further change.
std::unique_ptr<Proposer> propose_once(std::function<Result<std::optional<ChangeSet>>()> make,
                                       std::function<Finding()> why_none);

}  // namespace regreen

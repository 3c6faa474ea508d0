#pragma once

#include <memory>

#include "propose/proposer.h"

namespace regreen {

// Rules that have one change to offer, or none. `why_none` is asked afterwards.
std::unique_ptr<Proposer> propose_once(std::function<Result<std::optional<ChangeSet>>()> make,
                                       std::function<Finding()> why_none);

}  // namespace regreen

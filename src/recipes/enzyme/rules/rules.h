#pragma once

#include <memory>

#include "propose/proposer.h"
#include "recipes/enzyme/original.h"

namespace regreen::enzyme {

using Formatter = std::function<Result<std::string>(const std::string&)>;

// Proposes the most idiomatic rewrite first. For each case that the judge rejects, it then proposes a more literal
// rewrite.
std::unique_ptr<Proposer> make_rules(const Original& original, Formatter format);

}  // namespace regreen::enzyme

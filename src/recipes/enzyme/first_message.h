#pragma once

#include "propose/draft.h"
#include "recipes/enzyme/mutant_schemata.h"
#include "recipes/enzyme/original.h"

namespace regreen::enzyme {

// The first message to a model: the components, the file as the rules left it, and each remaining case with its DOM or
// with the error that a full render threw.
Result<std::string> first_message_for(const Original& original, const MutantSchemata& schemata, const Draft& draft,
                                      const Findings& findings, std::size_t byte_budget);

}  // namespace regreen::enzyme

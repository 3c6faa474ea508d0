#pragma once

#include "propose/draft.h"
#include "recipes/enzyme/original.h"
#include "recipes/enzyme/switchboard.h"

namespace regreen::enzyme {

// The first message to a model: the components, the file as the rules left it, and each remaining case with its DOM.
Result<std::string> opening_for(const Original& original, const Switchboard& switchboard, const Draft& draft,
                                const Findings& findings, std::size_t room);

}  // namespace regreen::enzyme

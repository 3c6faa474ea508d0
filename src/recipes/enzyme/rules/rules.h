#pragma once

#include <memory>

#include "propose/proposer.h"
#include "recipes/enzyme/original.h"

namespace regreen::enzyme {

// Gives `text` as the project's own tools would write it at `path`. `original` is empty for a new file.
using Formatter =
    std::function<Result<std::string>(const std::string& path, const std::string& original, const std::string& text)>;

// Proposes the most idiomatic rewrite first. For each case that the judge rejects, it then proposes a more literal
// rewrite. `inlined` is the same file from with_helpers_inlined(), with a recording of its own.
std::unique_ptr<Proposer> make_rules(const Original& original, const std::optional<Original>& inlined,
                                     Formatter format);

}  // namespace regreen::enzyme

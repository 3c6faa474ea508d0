#pragma once

#include "propose/draft.h"
#include "recipes/fix/ranking.h"

namespace regreen {

// The code for a first message: short targets whole, the likeliest sections whole, and an outline of the next
// likeliest. It takes about `usual_bytes`, less if few sections are likely, and up to twice that if many are.
Result<std::string> code_sections(const Draft& draft, const std::vector<RankedSection>& ranked,
                                  std::size_t usual_bytes);

}  // namespace regreen

#pragma once

#include "base/result.h"
#include "recipes/codemod/rules/reading.h"
#include "recipes/codemod/sample.h"

namespace regreen::codemod {

constexpr std::string_view kVariationsFile = "input-variations.md";

// Reads the fenced JavaScript and TypeScript blocks. A block with no language gets `extension`. An error's message
// starts with its line number.
Result<Samples> read_variations(std::string_view markdown, const std::string& extension);

std::string blocks_of(const Samples& variations);

// A block for each choice, which holds the codemod to the reading taken, and says how to ask for the other.
std::string choices_text(const std::vector<Choice>& choices, const std::string& extension);

// Asks for blocks on what gaps.h finds.
std::string gaps_text(const Strings& names, const Strings& forms);

// The text of input-variations.md: a short introduction, and then the blocks.
std::string variations_text(const Samples& variations);

}  // namespace regreen::codemod

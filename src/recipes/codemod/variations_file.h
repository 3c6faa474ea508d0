#pragma once

#include "base/result.h"
#include "recipes/codemod/sample.h"

namespace regreen::codemod {

constexpr std::string_view kVariationsFile = "input-variations.md";

// The fenced blocks of JavaScript and TypeScript. Those with no language have the example's `extension`.
// An error's message starts with its line.
Result<Samples> read_variations(std::string_view markdown, const std::string& extension);

std::string blocks_of(const Samples& variations);

// Those, below a few words on what the file is for.
std::string variations_text(const Samples& variations);

}  // namespace regreen::codemod

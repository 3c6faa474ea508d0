#pragma once

// Shared set-up cannot read an ordinary let. Where that let is a literal, the literal can be written in its place.

#include "recipes/speedup/spec.h"

namespace regreen::speedup {

// By the name of a let.
using LiteralLets = std::map<std::string, std::string, std::less<>>;

// The code of a let such as `let(:due_on) { nil }`. Nothing for any other part, or for null.
std::optional<std::string> literal_of(const Part* part);

// The edits that write `literals` in place of their names in `let`.
Edits edits_to_inline(const Part& let, const LiteralLets& literals);

// The let's statements with those edits, as canonical() gives them.
std::string code_with_literals(const Part& let, const LiteralLets& literals);

}  // namespace regreen::speedup

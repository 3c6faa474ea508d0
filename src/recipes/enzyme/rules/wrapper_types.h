#pragma once

#include "recipes/enzyme/rules/rewrite_context.h"
#include "recipes/enzyme/test_file.h"

namespace regreen::enzyme {

// Stands for the type of a new variable until wrapper_types_replaced() works that out.
constexpr std::string_view kTypeToInfer = "TypeToInfer";

// Replaces Enzyme's types in rewritten code with those of what the variables now hold, or removes them where the type
// is inferred. With `is_loose` the type is `any`, for when the type checker has rejected the likely types.
Edits wrapper_types_replaced(const RewriteContext& context, const TestFile& file, bool is_loose);

}  // namespace regreen::enzyme

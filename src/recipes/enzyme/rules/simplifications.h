#pragma once

// The rules write each call where it stands. These steps then say the same as a person would. `original` is the text
// before the rewrite, whose own code is left alone.

#include "recipes/enzyme/rules/rewriter.h"

namespace regreen::enzyme {

// A helper that stored its wrapper only for a hook to unmount now just returns the result.
Edits without_needless_variables(const TestFile& file, const std::string& original);

// `getAllBy` becomes `getBy` where the test asserts that there is one element, and reads only that element.
// `queryAllBy` becomes `queryBy` where the test only asserts that there is no element.
Edits with_single_queries(const TestFile& file, const std::string& original);

// `const tree = render(...)` becomes `const view = render(...)`, which eslint-plugin-testing-library may demand.
Edits with_views_renamed(const RewriteContext& context, const TestFile& file);

// `row = rows[1]` becomes `[, row] = rows`, which ESLint's prefer-destructuring demands and does not fix.
Edits with_destructuring(const TestFile& file, const std::string& original);

// The steps that need the imports and the dead code to be settled.
std::string simplified(const RewriteContext& context, std::string text);

}  // namespace regreen::enzyme

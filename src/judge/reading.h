#pragma once

// The checks that need only read a change. They cost nothing, and so come first.

#include "judge/changed_file.h"
#include "judge/scope.h"

namespace regreen {

// Only files in scope have changed, and no runner setting or test within them.
Findings check_scope(const ChangeSet& change, const ChangedFiles& files, const Scope& scope);

// No "rest unchanged" placeholder, and no new suppression comment.
Findings check_comments(const ChangedFiles& files);

// A new error node. Grammars miss some valid code, so this is no objection where a real toolchain took the file.
std::optional<Finding> new_syntax_error(const ChangedFile& file);

// No code that addresses the tests instead of its job.
Findings check_harness(const ChangedFiles& files, const std::vector<Source>& tests);

// What is gone that no test could miss: definitions by name, and comments and documentation by their lines.
Strings unnoticed_removals(const ChangedFiles& files);

// The equality methods that a change adds or alters.
Matches added_equalities(const ChangedFile& file);

}  // namespace regreen

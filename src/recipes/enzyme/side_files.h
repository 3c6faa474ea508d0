#pragma once

// What a migration may do to files other than the test file: components and helpers.

#include "judge/changed_file.h"
#include "recipes/enzyme/test_file.h"

namespace regreen::enzyme {

bool is_script(const std::string& path);

// The existing files that an import of this path, which has no extension, may resolve to.
Strings modules_named(const std::string& stem, const Reader& read);

bool only_adds_test_ids(const ChangedFile& file);

// Whether a module of helpers still has each of its statements, so that other tests can go on using it.
bool only_adds_statements(const ChangedFile& file);

// Whether this is the comment at the head of a new module of helpers that names the ESLint rules which the module
// fails.
bool disables_rules_for_new_helper(const ChangedFile& file, const Node& comment);

}  // namespace regreen::enzyme

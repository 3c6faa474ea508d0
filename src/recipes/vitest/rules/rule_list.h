#pragma once

// The rules. Each reads `vi` as it reads `jest`, so that the same rules can check a file that has been migrated.

#include "recipes/vitest/rules/jest_file.h"

namespace regreen::vitest {

// test_functions.cpp
void rewrite_test_globals(JestFile& file);
void rewrite_done_callbacks(JestFile& file);
void drop_hook_results(JestFile& file);

// module_mocks.cpp
void hoist_mock_variables(JestFile& file);
void rewrite_mock_factories(JestFile& file);
void add_root_mocks(JestFile& file);
// Whether the call is `jest.mock()` or one of its variants.
bool is_module_mock(const JestFile& file, const js::Call& call);
// Whether a factory gives a function, a class or a primitive, which becomes the default export.
bool gives_single_value(const JestFile& file, const Node& factory);
// The packages that Jest mocks without being told to.
Strings automatic_mocks(const JestSettings& settings);

// module_loading.cpp
void rewrite_module_loading(JestFile& file);
void import_copied_files(JestFile& file);

// namespace_writes.cpp
void rewrite_namespace_writes(JestFile& file);

// mock_functions.cpp
void rewrite_mocked_constructors(JestFile& file);
void rewrite_mock_resets(JestFile& file);

// jest_object.cpp
void rewrite_jest_object(JestFile& file);

// jest_types.cpp
void rewrite_jest_type(JestFile& file, const Node& type);
void rewrite_mock_type_arguments(JestFile& file, const Node& jest, const Node& arguments);

// matchers.cpp
void rewrite_matchers(JestFile& file);

// file_header.cpp
void rewrite_environment_comment(JestFile& file);
// Comes last, since the other rules say what to import.
void rewrite_imports(JestFile& file);

}  // namespace regreen::vitest

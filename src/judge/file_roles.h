#pragma once

#include <string_view>

namespace regreen {

// Tests, with their helpers, data and snapshots, going by the path.
bool is_test_file(std::string_view path);

// A file whose whole purpose is to set up a test run.
bool is_runner_setting(std::string_view path);

// Source code or a template that is no test, helper of tests, setting, build script or copy of another project, going
// by the path.
bool is_product_code(std::string_view path);

// package.json and the like, which hold test settings among other settings.
bool is_manifest(std::string_view path);

// Whether a manifest's settings for the test run differ. Registering more tests does not count.
bool changes_runner_settings(std::string_view path, std::string_view before, std::string_view after);

}  // namespace regreen

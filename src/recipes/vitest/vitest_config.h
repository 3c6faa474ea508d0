#pragma once

// Vitest's settings, written from Jest's.

#include "recipes/vitest/survey.h"

namespace regreen::vitest {

// `setup_files` are Vitest's. `vite_config` names a file to build on, or is empty.
std::string vitest_config_for(const Survey& survey, const Project& project, const Strings& setup_files,
                              const std::string& vite_config);

// The settings `include` and `exclude` for when Jest is gone.
Strings plain_globs_for(const Survey& survey, const Strings& tests);

// The module that gives each test file to one of the two runners.
std::string split_file_for(const Survey& survey);

// "node", "jsdom" or "happy-dom".
std::string environment_of(const Survey& survey);

// Jest's settings that are not carried over.
Strings settings_without_equivalent(const Survey& survey);

}  // namespace regreen::vitest

#pragma once

// What the project's tests need from a runner: Jest's resolved settings, and what the files themselves show.

#include <set>

#include "base/json.h"
#include "recipes/vitest/rules/rules.h"
#include "workspace/workspace.h"

namespace regreen::vitest {

// The files that the migration adds to the current folder.
constexpr std::string_view kVitestConfig = "vitest.config.mjs";
constexpr std::string_view kSplitFile = "vitest.split.cjs";
constexpr std::string_view kMatchersFile = "vitest.matchers.mjs";
constexpr std::string_view kGlobalsFile = "vitest.globals.mjs";

// Paths are from the current folder.
struct Survey {
  Json config;                  // as `jest --showConfig` gives it, with the global and the project's settings together
  std::set<std::string> tests;  // the files that Jest runs
  Strings helpers;              // other files that use Jest, but for its set-up files
  bool has_jsx_in_js = false;
  bool has_typescript = false;
  JestSettings settings;

  Strings list(const char* key) const { return config.value(key, Strings()); }
  bool is_on(const char* key) const { return config.value(key, Json()) == true; }
  Strings setup_files() const;
  Strings module_folders() const;  // where Jest looks for a module, apart from node_modules
};

// Runs Jest in the workspace, since its settings are the project's code.
Result<Survey> survey_project(Workspace& workspace, const FileOverlay& base, const std::string& jest_command);

bool is_script_path(const std::string& path);

// A file belongs to Vitest if it imports it. templates/split.txt has the same pattern.
bool imports_vitest(std::string_view text);

// Whether the file declares tests, and imports no other runner.
bool looks_like_jest_test(const std::string& path, const std::string& text);

// For a path from the current folder.
Result<Content> read_shown(const Project& project, std::string_view name, const FileOverlay& base);

// The first file in the current folder that is named `stem` and has a script's extension or .json, or "".
std::string config_named(const Project& project, std::string_view stem, const FileOverlay& base);

}  // namespace regreen::vitest

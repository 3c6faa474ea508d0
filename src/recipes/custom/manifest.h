#pragma once

#include <memory>

#include "base/regex.h"
#include "workspace/project.h"

namespace regreen::custom {

constexpr std::string_view kManifestName = "recipe.toml";

// A recipe.toml, with the files beside it. docs/recipes.md describes the keys.
struct Manifest {
  Strings files;
  std::optional<Regex> match;
  std::string prompt;
  std::string example;
  std::string rewrite;
  Strings checks;
  std::string test_before;
  Strings allow;
  bool may_remove = false;
  bool may_rename_tests = false;
};

// Reads the folder's recipe.toml. An error names the file and, if known, the line.
Result<Manifest> read_manifest(const fs::path& folder);

}  // namespace regreen::custom

#pragma once

// The packages that a JavaScript project has, and how it gets more.

#include "workspace/project.h"

namespace regreen {

// The major and minor version of an installed package. Both are 0 if the package is missing.
struct PackageVersion {
  int major = 0;
  int minor = 0;

  auto operator<=>(const PackageVersion&) const = default;
};

// Empty if the package is not installed.
fs::path folder_of_package(const std::string& name, fs::path folder);

// The version of a package as a file in `folder` resolves it.
Result<PackageVersion> version_of(const std::string& name, const fs::path& folder);

// "npm", "yarn" or "pnpm".
std::string package_manager_of(const Project& project);

// The command that adds `packages` to devDependencies.
std::string install_command(const Project& project, const Strings& packages);

}  // namespace regreen

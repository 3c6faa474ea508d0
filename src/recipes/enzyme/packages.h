#pragma once

#include <string>

#include "workspace/project.h"

namespace regreen::enzyme {

// The major and minor version of an installed package. Both are 0 if the package is missing.
struct Version {
  int major = 0;
  int minor = 0;

  auto operator<=>(const Version&) const = default;
};

// The package versions that a test file resolves.
struct Packages {
  // `dom` is @testing-library/dom, and `testing_library` is @testing-library/react.
  Version react, jest, testing_library, dom, jest_dom, prettier;
  Version user_event;

  static Result<Packages> seen_from(const fs::path& folder);
};

// The version of a package as a file in `folder` resolves it.
Result<Version> version_of(const std::string& name, const fs::path& folder);

// "npm", "yarn" or "pnpm".
std::string package_manager_of(const Project& project);

// The command that runs Jest in the current folder, ready to take files.
Result<std::string> usual_jest_command(const Project& project);

// Fails if the runner is not Jest, or if a part of Testing Library is missing. The error then gives the install
// command.
Result<> check_packages(const Project& project, const Packages& packages, const std::string& command);

}  // namespace regreen::enzyme

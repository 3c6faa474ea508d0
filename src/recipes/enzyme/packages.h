#pragma once

#include <string>

#include "recipes/javascript/installed.h"

namespace regreen::enzyme {

// The package versions that a test file resolves.
struct Packages {
  // `dom` is @testing-library/dom, and `testing_library` is @testing-library/react.
  PackageVersion react, jest, testing_library, dom, jest_dom, prettier;
  PackageVersion user_event;

  static Result<Packages> seen_from(const fs::path& folder);
};

// The command that runs Jest in the current folder, ready to take files.
Result<std::string> usual_jest_command(const Project& project);

// Fails if the runner is not Jest, or if a part of Testing Library is missing. The error then gives the install
// command.
Result<> check_packages(const Project& project, const Packages& packages, const std::string& command);

}  // namespace regreen::enzyme

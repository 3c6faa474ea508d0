#include "recipes/enzyme/packages.h"

#include "base/regex.h"
#include "testing/fields.h"

namespace regreen::enzyme {
namespace {

Result<std::string> test_script_of(const Project& project) {
  const Json package = parse_json(TRY(read_if_present(project.folder / "package.json")).value_or(""));
  return package.contains("scripts") ? text_at(package["scripts"], "test") : "";
}

Strings missing_from(const Packages& packages) {
  // Up to Jest 24 the DOM has no MutationObserver, and 9 is the last Testing Library that brings its own.
  const bool is_old = packages.react < PackageVersion{16, 9} || (packages.jest.major > 0 && packages.jest.major <= 24);
  Strings missing;
  if (packages.testing_library == PackageVersion()) {
    missing.emplace_back(is_old                      ? "@testing-library/react@9"
                         : packages.react.major < 18 ? "@testing-library/react@12"
                                                     : "@testing-library/react@16 @testing-library/dom@10");
  }
  // From version 16 on, React Testing Library leaves it to the project to install this package.
  if (packages.testing_library.major >= 16 && packages.dom == PackageVersion())
    missing.emplace_back("@testing-library/dom@10");
  if (packages.jest_dom == PackageVersion())
    missing.emplace_back(packages.jest.major < 28 ? "@testing-library/jest-dom@5" : "@testing-library/jest-dom@6");
  return missing;
}

}  // namespace

Result<Packages> Packages::seen_from(const fs::path& folder) {
  Packages packages;
  packages.react = TRY(version_of("react", folder));
  packages.jest = TRY(version_of("jest", folder));
  packages.testing_library = TRY(version_of("@testing-library/react", folder));
  // pnpm installs a package's dependencies where only that package resolves them.
  const fs::path library = folder_of_package("@testing-library/react", folder);
  packages.dom = TRY(version_of("@testing-library/dom", library.empty() ? folder : library));
  packages.jest_dom = TRY(version_of("@testing-library/jest-dom", folder));
  packages.prettier = TRY(version_of("prettier", folder));
  packages.user_event = TRY(version_of("@testing-library/user-event", folder));
  return packages;
}

Result<std::string> usual_jest_command(const Project& project) {
  const std::string script = TRY(test_script_of(project));
  // A script of several commands would not pass the file arguments to Jest.
  if (!Regex(R"([^&;|]*\b(jest|[\w-]+ test)\b[^&;|]*)").matches(script)) return "npx jest";
  const std::string manager = package_manager_of(project);
  return manager == "npm" ? "npm test --" : manager + " test";
}

Result<> check_packages(const Project& project, const Packages& packages, const std::string& command) {
  const bool runs_script =
      Regex(R"(\b(npm|yarn|pnpm)( run)? test\b)").search(command) || packages.jest == PackageVersion();
  const std::string script = TRY(test_script_of(project));
  const std::string commands = command + " " + (runs_script ? script : "");
  if (std::string other;
      Regex(R"((?:^|[\s/])_?(vitest|mocha|karma|ava|jasmine|tape)(?:\s|$))").search(commands, &other)) {
    return fail(ErrorKind::usage, "these tests run on {}, and enzyme-to-rtl supports only Jest", other);
  }
  if (packages.react == PackageVersion())
    return fail(ErrorKind::environment, "there is no node_modules/react; install the project's packages first");
  const Strings missing = missing_from(packages);
  if (missing.empty()) return {};
  return fail(ErrorKind::environment, "{}Testing Library is not installed. For React {}, run:\n  {}",
              packages.testing_library == PackageVersion() ? "" : "a part of ", packages.react.major,
              install_command(project, missing));
}

}  // namespace regreen::enzyme

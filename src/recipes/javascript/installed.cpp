#include "recipes/javascript/installed.h"

#include "base/regex.h"
#include "testing/fields.h"

namespace regreen {

fs::path folder_of_package(const std::string& name, fs::path folder) {
  for (; !is_file(folder / "node_modules" / name / "package.json"); folder = folder.parent_path()) {
    if (folder == folder.parent_path()) return {};
  }
  return canonical_path(folder / "node_modules" / name);
}

Result<PackageVersion> version_of(const std::string& name, const fs::path& folder) {
  const fs::path installed = folder_of_package(name, folder);
  PackageVersion version;
  if (installed.empty()) return version;
  const Json package = parse_json(TRY(read_file(installed / "package.json")));
  Regex(R"((\d+)\.(\d+))").search(text_at(package, "version"), &version.major, &version.minor);
  return version;
}

std::string package_manager_of(const Project& project) {
  const auto has_file = [&](const char* name) {
    return is_file(project.folder / name) || is_file(project.root / name);
  };
  return has_file("pnpm-lock.yaml") ? "pnpm" : has_file("yarn.lock") ? "yarn" : "npm";
}

std::string install_command(const Project& project, const Strings& packages) {
  const std::string manager = package_manager_of(project);
  return fmt::format("{} {} {}", manager, manager == "npm" ? "install --save-dev" : "add -D", join(packages, " "));
}

}  // namespace regreen

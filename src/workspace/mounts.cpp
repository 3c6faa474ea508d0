#include "workspace/mounts.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include "base/platform.h"
#include "base/process.h"
#include "workspace/credentials.h"

namespace regreen {
namespace {

// Home, and the folders that toolchains write to when they are kept elsewhere.
const Strings kWritableFolderVariables = {"HOME",       "XDG_CACHE_HOME", "CARGO_HOME",    "CARGO_TARGET_DIR",
                                          "GOPATH",     "GOCACHE",        "GOMODCACHE",    "GRADLE_USER_HOME",
                                          "CCACHE_DIR", "UV_CACHE_DIR",   "PIP_CACHE_DIR", "npm_config_cache"};

const Strings kSearchPathVariables = {"PATH", "PYTHONPATH", "NODE_PATH", "RUBYLIB", "GEM_HOME", "GEM_PATH"};

// What tests need from the real /tmp: database sockets, toolchains, the project's sibling folders and the targets of
// its links.
std::set<fs::path> needed_from_tmp(const Project& project) {
  std::set<fs::path> paths;
  for (fs::path above = project.root.parent_path(); above != above.root_path(); above = above.parent_path())
    paths.insert(above);
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator("/tmp", ignored)) {
    if (entry.is_socket(ignored)) paths.insert(entry.path());
  }
  for (const auto& entry : fs::directory_iterator(project.root, ignored)) {
    if (entry.is_symlink(ignored)) paths.insert(canonical_path(entry.path()));
  }
  for (const auto& variable : kSearchPathVariables) {
    for (const auto& entry : split(environment_variable(variable), ':')) {
      const fs::path folder = canonical_path(entry);
      paths.insert(folder);
      if (folder.filename() == "bin") paths.insert(folder.parent_path());
      if (folder.filename() == ".bin") paths.insert(folder.parent_path());
    }
  }
  std::erase_if(paths,
                [&](const auto& p) { return p == "/tmp" || !is_within(p, "/tmp") || is_within(p, project.root); });
  return paths;
}

// An overlay shows an empty folder where something is mounted in its lower layer.
Strings mounts_below(const fs::path& folder) {
  Strings arguments;
  for (const auto& point : platform::mount_points_below(folder)) append(arguments, {"--ro-bind-try", point, point});
  return arguments;
}

// Jest keeps compiled files in /tmp/jest_ followed by the user's id in base 36.
fs::path jest_cache() {
  constexpr int kBase = 36;
  std::array<char, 16> digits{};
  return "/tmp/jest_" + std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), getuid(), kBase).ptr);
}

Result<Strings> disposable_overlays(const Project& project, const fs::path& scratch) {
  Strings arguments;
  std::vector<fs::path> covered = {project.root};
  std::vector<std::pair<std::string, fs::path>> folders;
  for (const auto& variable : kWritableFolderVariables)
    folders.emplace_back(variable, canonical_path(environment_variable(variable)));
  const bool has_packages = is_folder(project.root / "node_modules") || is_folder(project.folder / "node_modules");
  // A link there could have been made by any user, and could lead anywhere.
  if (const fs::path cache = jest_cache();
      has_packages && project.root.parent_path() != "/tmp" && canonical_path(cache) == cache)
    folders.emplace_back("jest-cache", cache);
  for (const auto& [name, folder] : folders) {
    const auto contains_folder = [&](const fs::path& other) { return is_within(folder, other); };
    if (!is_folder(folder) || folder == "/" || folder == "/tmp" || std::ranges::any_of(covered, contains_folder))
      continue;
    covered.push_back(folder);
    append(arguments, {"--overlay-src", folder});
    if (is_within(scratch, folder)) {  // the kernel refuses an upper layer inside the lower layer
      append(arguments, {"--tmp-overlay", folder});
    } else {
      const fs::path upper = scratch / name / "upper";
      const fs::path work = scratch / name / "work";
      TRY(make_folders(upper));
      TRY(make_folders(work));
      append(arguments, {"--overlay", upper, work, folder});
    }
    append(arguments, mounts_below(folder));
  }
  // Vite writes into node_modules to load its settings, and that folder may be a link out of the project.
  for (const auto& folder : {project.root, project.folder}) {
    const fs::path packages = canonical_path(folder / "node_modules");
    const auto contains_packages = [&](const fs::path& other) { return is_within(packages, other); };
    if (packages.filename() != "node_modules" || is_within(project.root, packages) ||
        std::ranges::any_of(covered, contains_packages))
      continue;
    covered.push_back(packages);
    append(arguments, {"--overlay-src", packages, "--tmp-overlay", packages});
    append(arguments, mounts_below(packages));
  }
  if (const auto git = project.external_git_folders(); git && !is_within(git->common, project.root))
    append(arguments, {"--overlay-src", git->common, "--tmp-overlay", git->common});
  return arguments;
}

}  // namespace

Result<Strings> mounts_outside_project(const Project& project, const fs::path& scratch, const Strings& exposed_paths) {
  Strings arguments = {"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"};
  if (project.root.parent_path() == "/tmp") {  // everything in /tmp is a sibling of the project
    append(arguments, {"--overlay-src", "/tmp", "--tmp-overlay", "/tmp"});
    append(arguments, mounts_below("/tmp"));
  } else {
    TRY(make_folders(scratch / "tmp"));
    append(arguments, {"--bind", scratch / "tmp", "/tmp"});
  }
  for (const auto& path : needed_from_tmp(project)) append(arguments, {"--ro-bind-try", path, path});
  append(arguments, TRY(disposable_overlays(project, scratch)));
  for (const auto& given : exposed_paths) append(arguments, {"--bind", canonical_path(given), canonical_path(given)});
  return arguments;
}

std::vector<fs::path> exposed_in_project(const Project& project, const Strings& exposed_paths) {
  std::vector<fs::path> paths;
  for (const auto& given : exposed_paths) {
    if (is_within(canonical_path(given), project.root)) paths.push_back(canonical_path(given));
  }
  return paths;
}

Result<> check_exposed_paths(const Project& project, const Strings& exposed_paths) {
  for (const auto& given : exposed_paths) {
    if (canonical_path(given).empty()) return fail(ErrorKind::usage, "--expose {}: no such file or folder", given);
    if (canonical_path(given) == project.root) {
      return fail(ErrorKind::usage, "--expose {} is the whole project; use --workspace in-place for that", given);
    }
  }
  return {};
}

Result<Strings> mounts_over_credentials(const Project& project, const fs::path& scratch, const Strings& exposed_paths) {
  Strings arguments;
  for (const auto& path : home_credentials(project, exposed_paths)) {
    const fs::path placeholder = scratch / "placeholders" / path.relative_path();
    if (!is_folder(path)) TRY(write_file(placeholder, placeholder_for(path)));
    append(arguments, is_folder(path) ? Strings{"--tmpfs", path} : Strings{"--ro-bind", placeholder, path});
    for (const auto& given : exposed_paths) {
      if (is_within(canonical_path(given), path))
        append(arguments, {"--bind", canonical_path(given), canonical_path(given)});
    }
  }
  return arguments;
}

}  // namespace regreen

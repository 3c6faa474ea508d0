#include "workspace/mounts.h"

#include <algorithm>
#include <set>

#include "base/process.h"

namespace regreen {
namespace {

const Strings kCredentials = {
    ".aws",
    ".azure",
    ".cargo/credentials",
    ".cargo/credentials.toml",
    ".config/gcloud",
    ".config/gh",
    ".config/git/credentials",
    ".docker/config.json",
    ".gem/credentials",
    ".git-credentials",
    ".gnupg",
    ".kube",
    ".netrc",
    ".npmrc",
    ".pypirc",
    ".ssh",
    ".cache/huggingface/token",
    ".terraform.d/credentials.tfrc.json",
    ".vault-token",
};

// Home, and the folders that toolchains write to when they are kept elsewhere.
const Strings kWritableFolderVariables = {"HOME",       "XDG_CACHE_HOME", "CARGO_HOME",      "CARGO_TARGET_DIR",
                                          "GOPATH",     "GOCACHE",        "GOMODCACHE",      "GRADLE_USER_HOME",
                                          "CCACHE_DIR", "UV_CACHE_DIR",   "npm_config_cache"};

const Strings kSearchPathVariables = {"PATH", "PYTHONPATH", "NODE_PATH", "RUBYLIB", "GEM_HOME", "GEM_PATH"};

fs::path real(const fs::path& path) {
  std::error_code absent;
  return path.empty() ? path : fs::canonical(path, absent);
}

// What tests need from the real /tmp: database sockets, toolchains, the project's neighbours and what it links to.
std::set<fs::path> needed_from_tmp(const Project& project) {
  std::set<fs::path> paths = {project.root.parent_path()};
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator("/tmp", ignored)) {
    if (entry.is_socket(ignored)) paths.insert(entry.path());
  }
  for (const auto& entry : fs::directory_iterator(project.root, ignored)) {
    if (entry.is_symlink(ignored)) paths.insert(real(entry.path()));
  }
  for (const auto& variable : kSearchPathVariables) {
    for (const auto& entry : split(environment_variable(variable), ':')) {
      const fs::path folder = real(entry);
      paths.insert(folder);
      if (folder.filename() == "bin") paths.insert(folder.parent_path());
      if (folder.filename() == ".bin") paths.insert(folder.parent_path());
    }
  }
  std::erase_if(paths,
                [&](const auto& p) { return p == "/tmp" || !is_within(p, "/tmp") || is_within(p, project.root); });
  return paths;
}

Result<Strings> throw_away_layers(const Project& project, const fs::path& scratch) {
  Strings arguments;
  std::vector<fs::path> covered = {project.root};
  for (const auto& variable : kWritableFolderVariables) {
    const fs::path folder = real(environment_variable(variable));
    const auto holds_it = [&](const fs::path& other) { return is_within(folder, other); };
    if (!is_folder(folder) || folder == "/" || folder == "/tmp" || std::ranges::any_of(covered, holds_it)) continue;
    covered.push_back(folder);
    append(arguments, {"--overlay-src", folder});
    if (is_within(scratch, folder)) {  // the kernel refuses an upper layer inside the lower one
      append(arguments, {"--tmp-overlay", folder});
      continue;
    }
    const fs::path upper = scratch / variable / "upper";
    const fs::path work = scratch / variable / "work";
    TRY(make_folders(upper));
    TRY(make_folders(work));
    append(arguments, {"--overlay", upper, work, folder});
  }
  if (const auto git = project.git_folders_elsewhere(); git && !is_within(git->common, project.root))
    append(arguments, {"--overlay-src", git->common, "--tmp-overlay", git->common});
  return arguments;
}

}  // namespace

Result<Strings> mounts_around(const Project& project, const fs::path& scratch, const Strings& exposed_paths) {
  Strings arguments = {"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"};
  TRY(make_folders(scratch / "tmp"));
  append(arguments, {"--bind", scratch / "tmp", "/tmp"});
  for (const auto& path : needed_from_tmp(project)) append(arguments, {"--ro-bind-try", path, path});
  append(arguments, TRY(throw_away_layers(project, scratch)));
  for (const auto& given : exposed_paths) append(arguments, {"--bind", real(given), real(given)});
  return arguments;
}

std::vector<fs::path> exposed_in_project(const Project& project, const Strings& exposed_paths) {
  std::vector<fs::path> paths;
  for (const auto& given : exposed_paths) {
    if (is_within(real(given), project.root)) paths.push_back(real(given));
  }
  return paths;
}

Result<> check_exposed_paths(const Project& project, const Strings& exposed_paths) {
  for (const auto& given : exposed_paths) {
    if (real(given).empty()) return fail(Fault::usage, "--expose {}: no such file or folder", given);
    if (real(given) == project.root) {
      return fail(Fault::usage, "--expose {} is the whole project; use --workspace in-place for that", given);
    }
  }
  return {};
}

Result<Strings> mounts_over_credentials(const Project& project, const fs::path& scratch, const Strings& exposed_paths) {
  const fs::path empty = scratch / "empty";
  TRY(write_file(empty, ""));
  Strings arguments;
  for (const auto& name : kCredentials) {
    const fs::path path = real(fs::path(environment_variable("HOME")) / name);
    if (path.empty() || is_within(project.root, path)) continue;
    if (std::ranges::any_of(exposed_paths, [&](const auto& given) { return is_within(path, real(given)); })) continue;
    append(arguments, is_folder(path) ? Strings{"--tmpfs", path} : Strings{"--ro-bind", empty, path});
    for (const auto& given : exposed_paths) {
      if (is_within(real(given), path)) append(arguments, {"--bind", real(given), real(given)});
    }
  }
  return arguments;
}

}  // namespace regreen

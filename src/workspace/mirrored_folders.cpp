#include "workspace/mirrored_folders.h"

#include <set>

#include "base/platform.h"
#include "workspace/credentials.h"

namespace regreen {
namespace {

// Tools create their own subfolders in these folders.
const Strings kSharedHomeFolders = {".cache", ".config", ".local/share", ".local/state"};
const Strings kSharedFolderVariables = {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"};

// Caches that start empty, because their tools fail if they cannot write to them.
const Strings kHomeCaches = {".cache/go-build", ".cache/ccache",     ".ccache",
                             ".cache/uv",       ".npm/_cacache",     ".npm/_logs",
                             ".cache/pip",      ".cache/virtualenv", ".local/share/virtualenv"};
const Strings kCacheVariables = {"GOCACHE",       "CCACHE_DIR",       "UV_CACHE_DIR",
                                 "PIP_CACHE_DIR", "npm_config_cache", "CARGO_TARGET_DIR"};

// Tools keep these caches in node_modules, which may be a link to a folder outside the project.
const Strings kPackageCaches = {".cache", ".vite", ".vite-temp", ".vitest", ".tmp"};

// Toolchains keep their original paths. Build tools hash those paths, and would otherwise recompile everything.
const std::map<std::string, std::string> kToolchainFolders = {
    {"CARGO_HOME", ".cargo"}, {"RUSTUP_HOME", ".rustup"}, {"GOPATH", "go"}};

bool has_manifest(const Project& project, std::string_view name) {
  return is_file(project.root / name) || is_file(project.folder / name);
}

// Go and Maven add files to their caches and rewrite metadata, but never modify a stored artifact. So artifacts are
// linked, and the other files are copied.
Result<> mirror_cache(const fs::path& cache, const fs::path& destination) {
  TRY(make_folders(destination));
  std::error_code error;
  for (const fs::path& entry : fs::directory_iterator(cache, error)) {
    const fs::path copy = destination / entry.filename();
    // The names of the artifacts in Go's build cache end in "-d".
    if (entry.string().ends_with("-d") || has({".jar", ".pom", ".sha1", ".zip"}, entry.extension().string())) {
      if (symlink(entry.c_str(), copy.c_str()) != 0) return system_failure("write", copy);
    } else if (is_folder(entry)) {
      TRY(mirror_cache(entry, copy));
    } else if (Result<> copied = platform::clone_file(entry, copy); !copied && is_file(entry)) {
      return copied;  // unless the tool has just removed the file
    }
  }
  return {};
}

}  // namespace

Result<MirroredFolders> MirroredFolders::create(const Project& project, const fs::path& scratch,
                                                const std::vector<fs::path>& copied, const Strings& exposed_paths) {
  MirroredFolders mirrored_folders;
  mirrored_folders.mirror_root_ = scratch / "copy";
  Environment& environment = mirrored_folders.environment_;
  const auto is_within_any = [](const fs::path& path, const auto& folders) {
    return std::ranges::any_of(folders, [&](const auto& folder) { return is_within(path, folder); });
  };
  std::vector<fs::path> exposed;
  for (const auto& given : exposed_paths) exposed.push_back(canonical_path(given));

  std::set<fs::path> mirrored;  // folders whose entries become links
  std::set<fs::path> left_out(copied.begin(), copied.end());
  const auto mirror = [&](fs::path folder) {
    if (is_within_any(folder, exposed) || is_within_any(folder, copied) || !is_folder(folder)) return;
    while (mirrored.insert(folder).second) folder = folder.parent_path();
  };
  const auto leave_out = [&](const fs::path& path) {
    left_out.insert(path);
    mirror(path.parent_path());
  };
  for (const auto& folder : copied) {
    for (fs::path above = folder.parent_path(); mirrored.insert(above).second;) above = above.parent_path();
  }
  for (const auto& folder : {project.root, project.folder}) {
    const fs::path packages = canonical_path(folder / "node_modules");
    for (const auto& name : packages.empty() ? Strings() : kPackageCaches) leave_out(packages / name);
  }
  const fs::path home = home_folder();
  const fs::path maven = home / ".m2/repository";
  const bool uses_maven = !home.empty() && has_manifest(project, "pom.xml") && !is_within_any(maven, exposed) &&
                          !is_within_any(maven, copied);
  const std::vector<fs::path> credentials = home_credentials(project, exposed_paths);
  if (uses_maven) leave_out(maven);
  if (!home.empty()) {
    mirror(home);
    for (const auto& name : kSharedHomeFolders) mirror(home / name);
    for (const auto& name : kHomeCaches) {
      if (!is_within_any(home / name, exposed)) leave_out(home / name);
    }
    for (const auto& path : credentials) leave_out(path);
    if (!is_within_any(home, exposed)) environment["HOME"] = mirrored_folders.mirror_path(home);
  }
  for (const auto& name : kSharedFolderVariables) {
    const fs::path folder = canonical_path(environment_variable(name));
    if (folder.empty() || is_within_any(folder, exposed)) continue;
    mirror(folder);
    for (const fs::path cache : kHomeCaches) left_out.insert(folder / cache.filename());
    environment[name] = mirrored_folders.mirror_path(folder);
  }
  for (const auto& name : kCacheVariables) {
    const fs::path folder = environment_variable(name);
    if (folder.is_absolute() && !is_within_any(canonical_path(folder), exposed)) environment[name] = scratch / name;
  }

  for (const auto& folder : mirrored) TRY(make_folders(mirrored_folders.mirror_path(folder)));
  for (const auto& folder : mirrored) {
    std::error_code ignored;  // an entry that cannot be listed or linked is still reachable by its original path
    for (const fs::path& entry : fs::directory_iterator(folder, ignored)) {
      if (!mirrored.contains(entry) && !left_out.contains(entry))
        fs::create_symlink(entry, mirrored_folders.mirror_path(entry), ignored);
    }
  }

  for (const auto& path : credentials) {
    if (const std::string text = placeholder_for(path); !text.empty())
      TRY(write_file(mirrored_folders.mirror_path(path), text));
  }
  if (uses_maven) TRY(mirror_cache(maven, mirrored_folders.mirror_path(maven)));
  if (has_manifest(project, "go.mod") || has_manifest(project, "go.work")) {
    const fs::path cache(trim(
        output_of({.arguments = {"go", "env", "GOCACHE"}, .environment = {{"GOTOOLCHAIN", "local"}}, .folder = scratch})
            .value_or("")));
    if (is_folder(cache) && !is_within_any(cache, exposed)) {
      TRY(mirror_cache(cache, scratch / "GOCACHE"));
      environment["GOCACHE"] = scratch / "GOCACHE";
    }
  }
  for (const auto& [name, folder] : kToolchainFolders) {
    if (environment_variable(name).empty() && !home.empty() && is_folder(home / folder))
      environment[name] = home / folder;
  }

  const fs::path temporary = scratch / "tmp";
  TRY(make_folders(temporary));
  for (const char* name : {"TMPDIR", "TMP", "TEMP"}) environment[name] = temporary;
  // Java ignores TMPDIR and HOME.
  std::string java =
      fmt::format("{} -Djava.io.tmpdir=\"{}\"", environment_variable("JAVA_TOOL_OPTIONS"), temporary.string());
  if (environment.contains("HOME")) java += fmt::format(" -Duser.home=\"{}\"", *environment["HOME"]);
  environment["JAVA_TOOL_OPTIONS"] = java;
  return mirrored_folders;
}

}  // namespace regreen

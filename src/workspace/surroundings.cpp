#include "workspace/surroundings.h"

#include <set>

#include "workspace/credentials.h"

namespace regreen {
namespace {

// Tools make folders of their own in these.
const Strings kSharedHomeFolders = {".cache", ".config", ".local/share", ".local/state"};
const Strings kSharedFolderVariables = {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"};

// Caches that start empty, because their tools fail if they cannot write to them.
const Strings kHomeCaches = {".cache/go-build", ".cache/ccache", ".ccache", ".cache/uv", ".npm/_cacache", ".npm/_logs"};
const Strings kCacheVariables = {"GOCACHE", "CCACHE_DIR", "UV_CACHE_DIR", "npm_config_cache", "CARGO_TARGET_DIR"};

}  // namespace

Result<Surroundings> Surroundings::create(const Project& project, const fs::path& scratch,
                                          const std::vector<fs::path>& copied, const Strings& exposed_paths) {
  Surroundings surroundings;
  surroundings.top_ = scratch / "copy";
  Environment& environment = surroundings.environment_;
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
  if (const fs::path home = home_folder(); !home.empty()) {
    mirror(home);
    for (const auto& name : kSharedHomeFolders) mirror(home / name);
    for (const auto& name : kHomeCaches) {
      if (!is_within_any(home / name, exposed)) leave_out(home / name);
    }
    for (const auto& path : home_credentials(project, exposed_paths)) leave_out(path);
    if (!is_within_any(home, exposed)) environment["HOME"] = surroundings.place_of(home);
  }
  for (const auto& name : kSharedFolderVariables) {
    const fs::path folder = canonical_path(environment_variable(name));
    if (folder.empty() || is_within_any(folder, exposed)) continue;
    mirror(folder);
    for (const fs::path cache : kHomeCaches) left_out.insert(folder / cache.filename());
    environment[name] = surroundings.place_of(folder);
  }
  for (const auto& name : kCacheVariables) {
    const fs::path folder = environment_variable(name);
    if (folder.is_absolute() && !is_within_any(canonical_path(folder), exposed)) environment[name] = scratch / name;
  }

  for (const auto& folder : mirrored) TRY(make_folders(surroundings.place_of(folder)));
  for (const auto& folder : mirrored) {
    std::error_code ignored;  // an entry that cannot be listed or linked is still there by its own path
    for (const fs::path& entry : fs::directory_iterator(folder, ignored)) {
      if (!mirrored.contains(entry) && !left_out.contains(entry))
        fs::create_symlink(entry, surroundings.place_of(entry), ignored);
    }
  }

  const fs::path temporary = scratch / "tmp";
  TRY(make_folders(temporary));
  for (const char* name : {"TMPDIR", "TMP", "TEMP"}) environment[name] = temporary;
  // Java ignores TMPDIR.
  environment["JAVA_TOOL_OPTIONS"] =
      fmt::format("{} -Djava.io.tmpdir=\"{}\"", environment_variable("JAVA_TOOL_OPTIONS"), temporary.string());
  return surroundings;
}

}  // namespace regreen

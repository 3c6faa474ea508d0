#include "cli/settings.h"

#include <algorithm>

#include "base/process.h"

namespace regreen {
namespace {

constexpr std::string_view kTrustedProjects = "trusted-projects";
constexpr std::string_view kReplay = "replay/";

// These are written from the file's folder, and used from the current one.
const Strings kPathSettings = {"prompt", "example", "allow", "expose", "corpus", std::string(kTrustedProjects)};

// No shell has seen these, so `~` is still to be expanded.
std::string path_from(const fs::path& file, const std::string& text) {
  if (text == "~" || text.starts_with("~/")) return environment_variable("HOME") + text.substr(1);
  return file.parent_path() / text;
}

std::optional<fs::path> project_file(const Project& project) {
  for (fs::path folder = project.folder;; folder = folder.parent_path()) {
    std::error_code ignored;
    if (fs::exists(folder / "regreen.toml", ignored))
      return (folder / "regreen.toml").lexically_relative(project.folder);
    if (folder == project.root) return std::nullopt;
  }
}

// A relative path could lead into the project.
std::optional<fs::path> user_file() {
  fs::path folder = environment_variable("XDG_CONFIG_HOME");
  if (!folder.is_absolute()) folder = fs::path(environment_variable("HOME")) / ".config";
  const fs::path file = folder / "regreen" / "regreen.toml";
  std::error_code ignored;
  return file.is_absolute() && fs::exists(file, ignored) ? std::optional(file) : std::nullopt;
}

Result<std::vector<Setting>> settings_in(const std::optional<fs::path>& file, const Project& project) {
  std::vector<Setting> settings = file ? TRY(TomlFile::read(project.folder / *file)).keys() : std::vector<Setting>();
  for (auto& setting : settings) {
    for (auto& text : setting.values) {
      // `allow` is a glob within whichever project is at hand.
      const bool is_users_glob = setting.name == "allow" && file->is_absolute();
      if (has(kPathSettings, setting.name) && !is_users_glob) text = path_from(*file, text);
      if (setting.name == "model" && text.starts_with(kReplay) && text != kReplay)
        text = std::string(kReplay) + path_from(*file, text.substr(kReplay.size()));
    }
  }
  std::ranges::stable_partition(settings, [](const Setting& setting) { return !setting.table.empty(); });
  return settings;
}

}  // namespace

Strings settings_files(const Project& project) {
  Strings files;
  for (const auto& file : {project_file(project), user_file()}) {
    if (file) files.push_back(*file);
  }
  return files;
}

Result<Settings> read_settings(const Project& project) {
  Settings settings;
  settings.project = TRY(settings_in(project_file(project), project));
  if (const auto own = std::ranges::find(settings.project, kTrustedProjects, &Setting::name);
      own != settings.project.end()) {
    return fail(ErrorKind::usage, "{}: {} belongs in your own settings, ~/.config/regreen/regreen.toml", own->place,
                kTrustedProjects);
  }
  for (Setting& setting : TRY(settings_in(user_file(), project))) {
    if (setting.name != kTrustedProjects) {
      settings.user.push_back(std::move(setting));
      continue;
    }
    for (const auto& folder : setting.values) {
      std::error_code error;
      const fs::path real = fs::canonical(folder, error);
      settings.trusts_project |= !error && is_within(project.root, real);
    }
  }
  return settings;
}

}  // namespace regreen

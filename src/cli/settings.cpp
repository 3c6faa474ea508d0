#include "cli/settings.h"

#include <algorithm>

#include "base/process.h"

namespace regreen {
namespace {

// These are written from the file's folder, and used from the current one.
const Strings kPathSettings = {"prompt", "example", "allow", "expose", "corpus"};
constexpr std::string_view kReplay = "replay/";

// No shell has seen these, so `~` is still to be expanded.
std::string path_from(const fs::path& file, const std::string& text) {
  if (text == "~" || text.starts_with("~/")) return environment_variable("HOME") + text.substr(1);
  return file.parent_path() / text;
}

}  // namespace

std::optional<fs::path> settings_file(const Project& project) {
  for (fs::path folder = project.folder;; folder = folder.parent_path()) {
    std::error_code ignored;
    if (fs::exists(folder / "regreen.toml", ignored))
      return (folder / "regreen.toml").lexically_relative(project.folder);
    if (folder == project.root) return std::nullopt;
  }
}

Result<std::vector<Setting>> read_settings(const Project& project) {
  const auto file = settings_file(project);
  std::vector<Setting> settings = file ? TRY(TomlFile::read(project.folder / *file)).keys() : std::vector<Setting>();
  for (auto& setting : settings) {
    for (auto& text : setting.values) {
      if (has(kPathSettings, setting.name)) text = path_from(*file, text);
      if (setting.name == "model" && text.starts_with(kReplay) && text != kReplay)
        text = std::string(kReplay) + path_from(*file, text.substr(kReplay.size()));
    }
  }
  std::ranges::stable_partition(settings, [](const Setting& setting) { return !setting.table.empty(); });
  return settings;
}

}  // namespace regreen

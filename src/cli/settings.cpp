#include "cli/settings.h"

#include <toml++/toml.h>

#include <algorithm>

#include "base/process.h"

namespace regreen {
namespace {

// These are written from the file's folder, and used from the current one.
const Strings kPathSettings = {"prompt", "example", "allow", "expose"};
constexpr std::string_view kReplay = "replay/";

// No shell has seen these, so `~` is still to be expanded.
std::string path_from(const fs::path& file, const std::string& text) {
  if (text == "~" || text.starts_with("~/")) return environment_variable("HOME") + text.substr(1);
  return file.parent_path() / text;
}

Result<std::string> text_of(const toml::node& value, const std::string& place) {
  if (const auto* text = value.as_string()) return text->get();
  if (const auto* whole = value.as_integer()) return std::to_string(whole->get());
  if (const auto* number = value.as_floating_point()) return fmt::format("{}", number->get());
  if (const auto* truth = value.as_boolean()) return truth->get() ? "true" : "false";
  return fail(Fault::usage, "{}: a setting is a string, a number, true, false or a list of strings", place);
}

Result<> collect(const toml::table& table, const std::string& table_name, const fs::path& file,
                 std::vector<Setting>& settings) {
  for (const auto& [key, value] : table) {
    const std::string place = fmt::format("{}:{}", file.string(), key.source().begin.line);
    if (value.is_table() && table_name.empty()) {
      TRY(collect(*value.as_table(), std::string(key.str()), file, settings));
      continue;
    }
    Setting setting{table_name, replace_all(key.str(), "_", "-"), {}, value.is_array(), place};
    if (const auto* list = value.as_array()) {
      for (const auto& item : *list) setting.values.push_back(TRY(text_of(item, place)));
    } else {
      setting.values.push_back(TRY(text_of(value, place)));
    }
    for (auto& text : setting.values) {
      if (has(kPathSettings, setting.name)) text = path_from(file, text);
      if (setting.name == "model" && text.starts_with(kReplay) && text != kReplay)
        text = std::string(kReplay) + path_from(file, text.substr(kReplay.size()));
    }
    settings.push_back(std::move(setting));
  }
  return {};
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
  std::vector<Setting> settings;
  const auto file = settings_file(project);
  if (!file) return settings;
  const auto text = read_file(*file);
  if (!text) return fail(Fault::usage, "{}", text.error().message);
  if (contains(*text, {"\0", 1})) return fail(Fault::usage, "{} is binary or UTF-16; save it as UTF-8", file->string());
  try {
    TRY(collect(toml::parse(*text), "", *file, settings));
  } catch (const toml::parse_error& error) {
    return fail(Fault::usage, "{}:{}: {}", file->string(), error.source().begin.line, error.description());
  }
  std::ranges::stable_partition(settings, [](const Setting& setting) { return !setting.table.empty(); });
  return settings;
}

}  // namespace regreen

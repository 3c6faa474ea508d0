#include "app/settings.h"

#include <algorithm>

#include "app/models.h"
#include "app/recipes.h"
#include "base/process.h"
#include "recipes/toml_file.h"

namespace regreen::app {
namespace {

using SettingKeys = std::vector<TomlFile::Key>;

constexpr std::string_view kTrustedProjects = "trusted-projects";

// These are written relative to the file's folder, and used from the current folder.
const Fields kPathSettings = {&Options::prompt, &Options::example, &Options::allow, &Options::expose, &Options::corpus};

Fields settable_options() {
  using O = Options;
  // These choose what one call does, so a file cannot set them.
  const Fields per_call = {&O::dry_run, &O::profile,  &O::shard,   &O::yes,       &O::trust_project,
                           &O::models,  &O::agents,   &O::prompts, &O::protocols, &O::case_globs,
                           &O::repeats, &O::baseline, &O::html};
  Fields fields;
  for (const OptionSpec& spec : option_specs()) {
    if (!includes(per_call, spec.field)) fields.push_back(spec.field);
  }
  return fields;
}

// Resolves a path written in the settings file `file`. Expands `~`, since no shell has done so.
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

// The user's settings file. A relative XDG_CONFIG_HOME or HOME is ignored, since it could point into the project.
std::optional<fs::path> user_file() {
  fs::path folder = environment_variable("XDG_CONFIG_HOME");
  if (!folder.is_absolute()) folder = fs::path(environment_variable("HOME")) / ".config";
  const fs::path file = folder / "regreen" / "regreen.toml";
  std::error_code ignored;
  return file.is_absolute() && fs::exists(file, ignored) ? std::optional(file) : std::nullopt;
}

// Keys in a recipe's table come first, since they override top-level keys.
Result<SettingKeys> keys_in(const std::optional<fs::path>& file, const Project& project) {
  SettingKeys keys = file ? TRY(TomlFile::read(project.folder / *file)).keys() : SettingKeys();
  std::ranges::stable_partition(keys, [](const TomlFile::Key& key) { return !key.table.empty(); });
  return keys;
}

std::string with_paths_from(const fs::path& file, Field field, const std::string& text) {
  // The user's `allow` is a glob within whichever project is at hand.
  if (field == Field(&Options::allow) && file.is_absolute()) return text;
  if (includes(kPathSettings, field)) return path_from(file, text);
  if (field == Field(&Options::model) && text.starts_with(kReplayPrefix) && text != kReplayPrefix)
    return std::string(kReplayPrefix) + path_from(file, text.substr(kReplayPrefix.size()));
  return text;
}

Result<SettingsLayer> layer_of(const SettingKeys& keys, const fs::path& file, const std::string& recipe,
                               const Fields& wanted) {
  const Fields settable = settable_options();
  SettingsLayer layer;
  for (const auto& [table, name, values, kind, place] : keys) {
    if (!table.empty() && !traits_of(table).is_built_in())
      return fail(ErrorKind::usage, "{}: there is no table [{}]", place, table);
    const OptionSpec* spec = find_option(name, settable);
    if (spec == nullptr)
      return fail(ErrorKind::usage, "{}: there is no setting '{}'{}", place, name,
                  suggestion(name, names_of(settable)));
    const bool applies = (table.empty() || table == recipe) && !values.empty() && includes(wanted, spec->field);
    if (!applies || !layer.places.emplace(name, place).second) continue;
    if (kind == TomlFile::Key::Kind::list && !spec->is_list())
      return fail(ErrorKind::usage, "{}: {} takes one value, not a list", place, name);
    for (const auto& text : values) {
      if (const Result<> parsed = parse_into(layer.options, spec->field, with_paths_from(file, spec->field, text));
          !parsed)
        return fail(ErrorKind::usage, "{}: {}: {}", place, name, parsed.error().message);
    }
  }
  return layer;
}

bool is_trusted_by(const SettingKeys& user_keys, const fs::path& file, const Project& project) {
  for (const auto& key : user_keys) {
    for (const auto& folder : key.name == kTrustedProjects ? key.values : Strings()) {
      std::error_code error;
      const fs::path real = fs::canonical(path_from(file, folder), error);
      if (!error && is_within(project.root, real)) return true;
    }
  }
  return false;
}

}  // namespace

Strings settings_files(const Project& project) {
  Strings files;
  for (const auto& file : {project_file(project), user_file()}) {
    if (file) files.push_back(*file);
  }
  return files;
}

Result<Settings> read_settings(const Project& project, const std::string& recipe, const Fields& wanted) {
  const auto project_path = project_file(project);
  const SettingKeys project_keys = TRY(keys_in(project_path, project));
  if (const auto key = std::ranges::find(project_keys, kTrustedProjects, &TomlFile::Key::name);
      key != project_keys.end()) {
    return fail(ErrorKind::usage, "{}: {} belongs in your own settings, ~/.config/regreen/regreen.toml", key->place,
                kTrustedProjects);
  }
  const auto user_path = user_file();
  SettingKeys user_keys = TRY(keys_in(user_path, project));

  Settings settings;
  settings.trusts_project = is_trusted_by(user_keys, user_path.value_or(""), project);
  std::erase_if(user_keys, [](const TomlFile::Key& key) { return key.name == kTrustedProjects; });
  settings.project = TRY(layer_of(project_keys, project_path.value_or(""), recipe, wanted));
  settings.user = TRY(layer_of(user_keys, user_path.value_or(""), recipe, wanted));
  return settings;
}

}  // namespace regreen::app

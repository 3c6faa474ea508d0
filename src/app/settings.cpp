#include "app/settings.h"

#include <algorithm>

#include "app/models.h"
#include "app/recipes.h"
#include "base/process.h"
#include "recipes/diff/diff.h"
#include "recipes/toml_file.h"

namespace regreen::app {
namespace {

using SettingKeys = std::vector<TomlFile::Key>;

constexpr std::string_view kTrustedProjects = "trusted-projects";
constexpr std::string_view kChecksTable = "checks";
constexpr std::string_view kVerifyTable = "verify";

struct SettingsFile {
  fs::path path;  // from the current folder; empty if there is no file
  SettingKeys keys;
};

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

Result<SettingsFile> read_settings_file(const std::optional<fs::path>& file, const Project& project) {
  if (!file) return SettingsFile();
  return SettingsFile{*file, TRY(TomlFile::read(project.folder / *file)).keys()};
}

Result<SettingsFile> project_file_at(const Project& project, const DiffBase& base) {
  for (fs::path folder = project.folder;; folder = folder.parent_path()) {
    const fs::path file = folder / "regreen.toml";
    const fs::path path = file.lexically_relative(project.root);
    if (const Content text = TRY(file_in_commit(project, base.commit, path))) {
      const TomlFile parsed = TRY(TomlFile::parse(*text, base.name + ":" + path.string()));
      return SettingsFile{file.lexically_relative(project.folder), parsed.keys()};
    }
    if (folder == project.root) return SettingsFile();
  }
}

Strings table_names() {
  Strings names = {std::string(kChecksTable), std::string(kVerifyTable)};
  for (const RecipeTraits* traits : built_in_recipes()) names.emplace_back(traits->name);
  return names;
}

Result<CheckLevels> levels_in(const SettingKeys& keys) {
  const std::map<std::string, CheckLevel> by_name = {
      {"error", CheckLevel::error}, {"warning", CheckLevel::warning}, {"off", CheckLevel::off}};
  Strings ids = diff::check_ids();
  for (const RecipeTraits* recipe : built_in_recipes()) append(ids, recipe->adjustable_checks);
  CheckLevels levels;
  for (const auto& key : keys) {
    if (key.table != kChecksTable) continue;
    const auto id =
        std::ranges::find(ids, key.name, [](const std::string& name) { return replace_all(name, "_", "-"); });
    if (id == ids.end()) {
      const std::string hint = find_option(key.name, settable_options()) != nullptr
                                   ? "; that is a setting, so move it above [checks]"
                                   : suggestion(key.name, ids);
      return fail(ErrorKind::usage, "{}: there is no check '{}'{}", key.place, key.name,
                  hint.empty() ? "; there are " + join(ids, ", ") : hint);
    }
    const std::string value = join(key.values, ", ");
    const auto level = by_name.find(lowercase(trim(value)));
    if (key.kind != TomlFile::Key::Kind::text || level == by_name.end()) {
      return fail(ErrorKind::usage, R"({}: {} in [checks] needs "error", "warning" or "off"{})", key.place, key.name,
                  suggestion(value, {"error", "warning", "off"}));
    }
    levels[*id] = level->second;
  }
  return levels;
}

std::string with_paths_from(const fs::path& file, Field field, const std::string& text) {
  // The user's `allow` is a glob within whichever project is at hand.
  if (field == Field(&Options::allow) && file.is_absolute()) return text;
  if (includes(kPathSettings, field)) return path_from(file, text);
  if (field == Field(&Options::model) && text.starts_with(kReplayPrefix) && text != kReplayPrefix)
    return std::string(kReplayPrefix) + path_from(file, text.substr(kReplayPrefix.size()));
  return text;
}

// Lower ranks override higher ranks. Nothing if the key is for another command.
std::optional<int> rank_of(const TomlFile::Key& key, std::string_view table) {
  if (key.table == table) return 0;
  if (key.table.empty()) return 1;
  // `regreen init` writes the test command into the table of `fix`, which also takes a whole shell command.
  if (table == kVerifyTable && key.table == default_recipe() && key.name == spec_of(&Options::test).name) return 2;
  return std::nullopt;
}

Result<SettingsLayer> layer_of(SettingsFile source, std::string_view own_table, const Fields& wanted) {
  const fs::path& file = source.path;
  const Fields settable = settable_options();
  const Strings tables = table_names();
  SettingsLayer layer;
  const Strings& adjustable = traits_of(own_table).adjustable_checks;
  if (own_table == kVerifyTable || !adjustable.empty()) layer.levels = TRY(levels_in(source.keys));
  if (own_table != kVerifyTable)
    std::erase_if(layer.levels, [&](const auto& level) { return !has(adjustable, level.first); });
  std::ranges::stable_sort(source.keys, {}, [&](const TomlFile::Key& key) { return rank_of(key, own_table); });
  for (const auto& key : source.keys) {
    const auto& [table, name, values, kind, place] = key;
    if (table == kChecksTable) continue;
    if (!table.empty() && !has(tables, table))
      return fail(ErrorKind::usage, "{}: there is no table [{}]{}", place, table, suggestion(table, tables));
    const OptionSpec* spec = find_option(name, settable);
    if (spec == nullptr)
      return fail(ErrorKind::usage, "{}: there is no setting '{}'{}", place, name,
                  suggestion(name, names_of(settable)));
    const bool applies = rank_of(key, own_table) && !values.empty() && includes(wanted, spec->field);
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

Result<Settings> with_user_settings(const SettingsFile& own, const Project& project, std::string_view table,
                                    const Fields& wanted) {
  if (const auto key = std::ranges::find(own.keys, kTrustedProjects, &TomlFile::Key::name); key != own.keys.end()) {
    return fail(ErrorKind::usage, "{}: {} belongs in your own settings, ~/.config/regreen/regreen.toml", key->place,
                kTrustedProjects);
  }
  SettingsFile user = TRY(read_settings_file(user_file(), project));

  Settings settings;
  settings.trusts_project = is_trusted_by(user.keys, user.path, project);
  std::erase_if(user.keys, [](const TomlFile::Key& key) { return key.name == kTrustedProjects; });
  settings.project = TRY(layer_of(own, table, wanted));
  settings.user = TRY(layer_of(user, table, wanted));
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

Result<Settings> read_settings(const Project& project, const std::string& recipe, const Fields& wanted) {
  // A recipe's folder has no table, even if it is named like one.
  return with_user_settings(TRY(read_settings_file(project_file(project), project)), project, traits_of(recipe).name,
                            wanted);
}

Result<Settings> read_settings_at(const Project& project, const DiffBase& base, const Fields& wanted) {
  const SettingsFile committed = TRY(project_file_at(project, base));
  Settings settings = TRY(with_user_settings(committed, project, kVerifyTable, wanted));
  const auto path = project_file(project);
  const Result<SettingsLayer> current = read_settings_file(path, project).and_then([&](const SettingsFile& file) {
    return layer_of(file, kVerifyTable, wanted);
  });
  if (!current) {
    // A diff that breaks the file is still judged.
    settings.notices.push_back("This file is not used: " + current.error().message);
    return settings;
  }
  if (committed.path.empty()) settings.project = {only(current->options, {&Options::test}), current->places};
  if (current->options == settings.project.options && current->levels == settings.project.levels) return settings;
  settings.notices.push_back(
      committed.path.empty()
          ? fmt::format("{} is not in {}, so only its test command is used.", path.value_or("").string(), base.name)
          : fmt::format("Settings come from {} as it is in {}; your changes to them are not used.",
                        committed.path.string(), base.name));
  return settings;
}

}  // namespace regreen::app

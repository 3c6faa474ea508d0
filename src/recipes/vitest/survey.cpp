#include "recipes/vitest/survey.h"

#include "base/regex.h"
#include "base/shell.h"
#include "judge/file_roles.h"
#include "judge/test_files.h"
#include "recipes/vitest/commands.h"
#include "syntax/javascript/expressions.h"

namespace regreen::vitest {
namespace {

// The output goes to a file, since that of a command is cut short. A wrapper may print lines before the JSON.
Result<Json> ask_jest(Workspace& workspace, const std::string& jest, std::string_view flags) {
  const fs::path file = workspace.shared_folder() / "jest.json";
  TRY(make_folders(file.parent_path()));
  const std::string command = fmt::format("{} {}", jest, flags);
  const Exit exit =
      TRY(workspace.run(Command::shell(fmt::format("CI=1; export CI; {} > {}", command, shell_quote(file.string())))));
  const std::string output = TRY(read_if_present(file)).value_or("");
  std::string text;
  Regex(R"((?ms)^(\{$.*^\}|\[(?:"[^\n]*")?\])$)").search(output, &text);
  Json answer = parse_json(text);
  if (exit.ok() && !answer.is_discarded()) return answer;
  return fail(ErrorKind::environment, "`{}` failed. If Jest is started in another way, give that with --test:\n{}",
              command, excerpt(exit.output + output, 800));
}

// Jest's paths are absolute, and lead through the workspace and through a package manager's links.
void make_paths_relative(Json& value, const Project& project, const fs::path& folder) {
  if (value.is_structured()) {
    for (Json& item : value) make_paths_relative(item, project, folder);
  }
  if (!value.is_string()) return;
  const std::string text = value;
  std::string in_package;
  if (Regex(R"(/.+/node_modules/(.+))").matches(text, &in_package) && !installed_path(project, in_package).empty()) {
    value =
        (project.folder / installed_path(project, in_package)).lexically_normal().lexically_relative(project.folder);
    if (!value.get<std::string>().starts_with('.')) value = "./" + value.get<std::string>();
  } else if (text == folder.string() || text.starts_with(folder.string() + "/")) {
    value = "." + text.substr(folder.string().size());
  } else if (const fs::path root = (folder / project.root.lexically_relative(project.folder)).lexically_normal();
             text.starts_with(root.string())) {
    value = fs::path(text).lexically_relative(folder);
  }
}

bool has_jsx(const std::string& path, const std::string& text) {
  // A file too large to parse is a bundle, whose JSX has been compiled.
  if ((!contains(text, "/>") && !contains(text, "</")) || !Source::is_small_enough(text)) return false;
  const Source source(path, text);
  return !js::all_of_kind(source.root(), "jsx_element").empty() ||
         !js::all_of_kind(source.root(), "jsx_self_closing_element").empty();
}

Result<> survey_files(Survey& survey, const Project& project, const FileOverlay& base) {
  static const Regex uses_jest(R"(\bjest\s*\.\s*\w+\s*[(<]|@jest/globals)");
  const Strings setup_files = survey.setup_files();
  Strings mock_folders;
  for (const auto& root : survey.list("roots")) mock_folders.push_back(project.from_root(root + "/__mocks__"));
  for (const auto& path : TRY(project.list(project.from_root("."), base))) {
    if (!is_script_path(path) || is_generated(path)) continue;
    const std::string name = project.shown(path);
    const std::string text = project.read(path, base).value_or(Content()).value_or("");
    survey.has_typescript |= path.ends_with(".ts") || path.ends_with(".tsx");
    survey.has_jsx_in_js = survey.has_jsx_in_js || (path.ends_with(".js") && has_jsx(path, text));
    for (const auto& folder : mock_folders) {
      if (is_within(path, folder))
        survey.settings.root_mocks.push_back(fs::path(path).lexically_relative(folder).replace_extension());
    }
    if (!survey.tests.contains(name) && !has(setup_files, "./" + name) && uses_jest.search(text) &&
        !imports_vitest(text) && !looks_like_jest_test(path, text) && name != kGlobalsFile && name != kMatchersFile)
      survey.helpers.push_back(name);
  }
  return {};
}

std::vector<ModuleAlias> aliases_in(const Survey& survey, const Project& project) {
  std::vector<ModuleAlias> aliases;
  for (const Json& mapping : survey.config.value("moduleNameMapper", Json::array())) {
    const std::string target = mapping.at(1).is_array() ? mapping.at(1).at(0) : mapping.at(1);
    // A pattern that looks ahead or behind cannot be matched here.
    const auto pattern = Regex::parse(fmt::format("^.*?(?:{}).*$", mapping.at(0).get<std::string>()));
    if (pattern && target.starts_with('.') && !contains(target, "node_modules/"))
      aliases.push_back({*pattern, replace_all(project.from_root(target), "$", "\\")});
  }
  for (const auto& folder : survey.module_folders())
    aliases.push_back({Regex("^(.+)$"), project.from_root(folder + "/\\1")});
  return aliases;
}

}  // namespace

Strings Survey::setup_files() const {
  Strings files = list("setupFiles");
  append(files, list("setupFilesAfterEnv"));
  return files;
}

Strings Survey::module_folders() const {
  Strings folders = list("modulePaths");
  append(folders, list("moduleDirectories"));
  std::erase_if(folders, [](const std::string& folder) { return contains(folder, "node_modules"); });
  return folders;
}

Result<Survey> survey_project(Workspace& workspace, const FileOverlay& base, const std::string& jest_command) {
  const Project& project = workspace.project();
  TRY(workspace.reset(base));
  Json shown = TRY(ask_jest(workspace, jest_command, "--showConfig"));
  const Json configs = shown.value("configs", Json::array());
  if (configs.size() != 1 || !configs.front().is_object())
    return fail(ErrorKind::usage, "Jest has {} projects here. Run regreen in the folder of each", configs.size());
  const fs::path folder = configs.front().value("cwd", "");
  Survey survey{.config = shown.value("globalConfig", Json::object())};
  survey.config.update(configs.front());
  make_paths_relative(survey.config, project, folder);
  for (const Json& test : TRY(ask_jest(workspace, jest_command, "--listTests --json")))
    survey.tests.insert(fs::path(test.get<std::string>()).lexically_relative(folder));
  survey.settings.resets_mocks = survey.is_on("resetMocks");
  Regex(R"(^(\d+))").search(shown.value("version", ""), &survey.settings.major_version);
  survey.settings.read = [project](const std::string& path) {
    return read_if_file(project, path, {}).value_or(Content());
  };
  survey.settings.aliases = aliases_in(survey, project);
  TRY(survey_files(survey, project, base));
  return survey;
}

bool is_script_path(const std::string& path) {
  static const Regex script(R"(\.[cm]?[jt]sx?$)");
  return script.search(path) && !path.ends_with(".d.ts");
}

bool imports_vitest(std::string_view text) {
  static const Regex import(R"((?m)^\x{FEFF}?import\b(\s*|[^;"']*\bfrom\s*)["']vitest["'])");
  return import.search(text);
}

bool looks_like_jest_test(const std::string& path, const std::string& text) {
  static const Regex declares(R"((?m)^\s*[fx]?(it|test|describe)(\.\w+)*\s*[(`])");
  static const Regex other_runner(R"((from |require\()["'](node:test|bun:test|@playwright/test|ava|tape|tap)["'])");
  static const Regex named_as_test(R"([./](test|spec)\.\w+$)");
  if (!is_script_path(path) || imports_vitest(text) || other_runner.search(text)) return false;
  return named_as_test.search(path) || (is_test_file(path) && declares.search(text));
}

Result<Content> read_shown(const Project& project, std::string_view name, const FileOverlay& base) {
  return project.read(project.from_root(std::string(name)), base);
}

std::string config_named(const Project& project, std::string_view stem, const FileOverlay& base) {
  for (const char* extension : {"ts", "mts", "cts", "js", "mjs", "cjs", "json"}) {
    std::string name = fmt::format("{}.{}", stem, extension);
    if (file_exists(project, project.from_root(name), base)) return name;
  }
  return "";
}

}  // namespace regreen::vitest

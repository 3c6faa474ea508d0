#include "recipes/vitest/project_edits.h"

#include "base/regex.h"
#include "recipes/javascript/config_file.h"
#include "recipes/javascript/installed.h"
#include "recipes/vitest/commands.h"
#include "recipes/vitest/setup_files.h"
#include "recipes/vitest/vitest_config.h"

namespace regreen::vitest {
namespace {

constexpr std::string_view kPackageFile = "package.json";

class ProjectEditor : Editor {
 public:
  explicit ProjectEditor(Editor editor) : Editor(std::move(editor)) {}

  Result<ProjectEdits> add_vitest() {
    const Strings setup_files = TRY(add_setup_files(*this));
    TRY(add_file(kSplitFile, split_file_for(survey, setup_files)));
    TRY(add_config(setup_files));
    TRY(edit_script(TRY(add_filter())));
    return edits;
  }

  Result<ProjectEdits> remove_jest() {
    TRY(put(kSplitFile, std::nullopt));
    if (const std::string name = config_named(project, "jest.config", base); !name.empty())
      TRY(put(name, std::nullopt));
    if (const Content config = TRY(read(kVitestConfig)))
      TRY(put(kVitestConfig, with_plain_globs(*config, survey, TRY(tests_on_vitest()))));
    TRY(remove_setup_files(*this));
    TRY(rewrite_helpers(*this));
    TRY(clear_manifest());
    return edits;
  }

 private:
  Result<> add_config(const Strings& setup_files) {
    const std::string own = own_config();
    if (own.empty()) {
      if (const Strings lost = settings_without_equivalent(survey); !lost.empty())
        edits.caveats.push_back("some of Jest's settings are not carried over to Vitest: " + join(lost, ", "));
      return put(kVitestConfig,
                 vitest_config_for(survey, project, setup_files, config_named(project, "vite.config", base)));
    }
    if (!contains(TRY(read(own)).value_or(""), kMatchersFile)) {
      edits.caveats.push_back(
          fmt::format("{} is used as it is: add ./{} to its setupFiles, and keep Jest's files out of its include with "
                      "filesOnVitest() from ./{}",
                      own, kMatchersFile, kSplitFile));
    }
    return {};
  }

  // Gives the flag for the test script, if the settings themselves cannot take the filter.
  Result<std::string> add_filter() {
    const std::string place = fs::path(kSplitFile).lexically_proximate(survey.config.value("rootDir", "."));
    if (const Json filter = survey.config.value("filter", Json()); filter.is_string()) {
      if (!contains(to_text(filter), kSplitFile))
        edits.caveats.push_back(fmt::format("Jest has a filter of its own, which must call ./{} too", kSplitFile));
      return "";
    }
    const std::string manifest = TRY(read(kPackageFile)).value_or("{}\n");
    const auto call = jest_call_in(jest_script_in(manifest).second);
    std::string flag = " --filter=./" + place;
    if (call && (call->program.ends_with(" test") || Regex(R"(\s(-c|--config)\b)").search(call->flags))) return flag;
    const std::string name = config_named(project, "jest.config", base);
    const ConfigFile file(name.empty() ? std::string(kPackageFile) : name,
                          name.empty() ? manifest : TRY(read(name)).value_or(""));
    const bool is_json = name.empty() || name.ends_with(".json");
    const std::string value = "<rootDir>/" + place;
    const std::string item = is_json ? "\"filter\": " + to_text(value) : "filter: " + file.string_for(value);
    if (file.jest_settings()) {
      TRY(put(name.empty() ? kPackageFile : name, file.with_item(file.jest_settings(), item)));
    } else if (name.empty() && file.top_value().kind() == "object" && !member_named(file.top_value(), "jest")) {
      TRY(put(kPackageFile, file.with_item(file.top_value(), fmt::format("\"jest\": {{ {} }}", item))));
    } else {
      return flag;
    }
    return "";
  }

  static std::string with_script(const std::string& manifest, const std::string& name, const std::string& script) {
    const ConfigFile file(std::string(kPackageFile), manifest);
    const Node member = member_named(js::value_of(member_named(file.top_value(), "scripts")), name);
    const std::string_view old = js::value_of(member).text();
    const std::string_view key = member.text().substr(0, member.text().size() - old.size());
    return member ? replace_all(manifest, member.text(), fmt::format("{}{}", key, to_text(script))) : manifest;
  }

  Result<> edit_script(const std::string& flags) {
    const std::string manifest = TRY(read(kPackageFile)).value_or("");
    if (const auto [name, script] = jest_script_in(manifest); !name.empty())
      return put(kPackageFile, with_script(manifest, name, script_for_both(script, flags)));
    edits.caveats.push_back(
        fmt::format("no test script starts Jest: run all tests with `{}`", script_for_both("jest", flags)));
    return {};
  }

  Result<Strings> tests_on_vitest() const {
    Strings names;
    for (const auto& path : TRY(project.list(project.from_root("."), base))) {
      if (!is_script_path(path) || is_generated(path)) continue;
      const std::string text = project.read(path, base).value_or(Content()).value_or("");
      if (imports_vitest(text) && Regex(R"(\b(it|test)[.(])").search(text) && project.shown(path) != kMatchersFile)
        names.push_back(project.shown(path));
    }
    return names;
  }

  Result<> clear_manifest() {
    static const Regex part_of_jest(
        R"(jest|jest-(cli|circus|jasmine2|environment-.*|watch-.*)|(babel|ts)-jest|@(types|swc)/jest|@jest/globals)");
    std::string manifest = TRY(read(kPackageFile)).value_or("");
    const Json package = parse_json(manifest);
    if (!package.is_object()) return {};
    const Json scripts = package.value("scripts", Json::object());
    for (const auto& [name, script] : scripts.items()) {
      if (script.is_string() && jest_call_in(script))
        manifest = with_script(manifest, name, script_without_jest(script));
    }
    const ConfigFile file(std::string(kPackageFile), manifest);
    const Node settings = member_named(file.top_value(), "jest");
    TRY(put(kPackageFile, settings ? file.without_item(settings) : manifest));

    Json declared = package.value("dependencies", Json::object());
    declared.update(package.value("devDependencies", Json::object()));
    Strings unused;
    for (const auto& [name, version] : declared.items()) {
      if (part_of_jest.matches(name)) unused.push_back(name);
    }
    const std::string manager = package_manager_of(project);
    if (!unused.empty()) {
      edits.caveats.push_back(fmt::format("to uninstall Jest, run `{} {} {}`", manager,
                                          manager == "npm" ? "uninstall" : "remove", join(unused, " ")));
    }
    if (environment_of(survey) == "jsdom" && !declared.contains("jsdom"))
      edits.caveats.emplace_back("add jsdom to devDependencies, since only Jest's packages have brought it in so far");
    return {};
  }
};

}  // namespace

Result<ProjectEdits> edits_for_both_runners(const Survey& survey, const Project& project, const FileOverlay& base) {
  return ProjectEditor({survey, project, base}).add_vitest();
}

Result<ProjectEdits> edits_without_jest(const Survey& survey, const Project& project) {
  const FileOverlay none;
  return ProjectEditor({survey, project, none}).remove_jest();
}

}  // namespace regreen::vitest

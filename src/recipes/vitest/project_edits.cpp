#include "recipes/vitest/project_edits.h"

#include "base/assets.h"
#include "base/regex.h"
#include "recipes/javascript/config_file.h"
#include "recipes/javascript/installed.h"
#include "recipes/vitest/commands.h"
#include "recipes/vitest/own_config.h"
#include "recipes/vitest/scripts.h"
#include "recipes/vitest/setup_files.h"
#include "recipes/vitest/vitest_config.h"

namespace regreen::vitest {
namespace {

constexpr std::string_view kPackageFile = "package.json";

class ProjectEditor : Editor {
 public:
  explicit ProjectEditor(Editor editor) : Editor(std::move(editor)) {}

  Result<ProjectEdits> add_vitest() {
    const std::string own = own_config_of(project, base);
    const Strings setup_files = own.empty() ? TRY(add_setup_files(*this)) : Strings();
    TRY(add_file(kMatchersFile, asset(kStrictMatchersAsset)));
    TRY(add_file(kSplitFile, split_file_for(survey)));
    TRY(own.empty() ? add_config(setup_files) : edit_config(own));
    TRY(edit_scripts(TRY(add_filter())));
    return edits;
  }

  Result<ProjectEdits> remove_jest() {
    TRY(put(kSplitFile, std::nullopt));
    if (const std::string name = config_named(project, "jest.config", base); !name.empty())
      TRY(put(name, std::nullopt));
    if (const std::string name = own_config_of(project, base); !name.empty()) {
      const Strings globs = plain_globs_for(survey, TRY(tests_on_vitest()));
      TRY(put(name, config_without_split(name, TRY(read(name)).value_or(""), globs)));
    }
    TRY(remove_setup_files(*this));
    TRY(rewrite_helpers(*this));
    TRY(clear_manifest());
    return edits;
  }

 private:
  Result<> add_config(const Strings& setup_files) {
    if (const Strings lost = settings_without_equivalent(survey); !lost.empty())
      edits.caveats.push_back("some of Jest's settings are not carried over to Vitest: " + join(lost, ", "));
    return put(kVitestConfig,
               vitest_config_for(survey, project, setup_files, config_named(project, "vite.config", base)));
  }

  Result<> edit_config(const std::string& name) {
    const std::string old = TRY(read(name)).value_or("");
    const std::string text = TRY(config_beside_jest(name, old));
    if (text != old) {
      edits.caveats.push_back(fmt::format(
          "{} gets none of Jest's settings or set-up files, and its strict matchers apply to all its tests", name));
    }
    return put(name, text);
  }

  // Gives the flag for the test script, if the settings themselves cannot take the filter.
  Result<std::string> add_filter() {
    const std::string place = fs::path(kSplitFile).lexically_proximate(survey.config.value("rootDir", "."));
    if (const Json filter = survey.config.value("filter", Json()); filter.is_string()) {
      if (contains(to_text(filter), kSplitFile)) return "";
      return fail(ErrorKind::usage,
                  "Jest has a `filter`, and regreen needs that setting to keep moved files from it. Take yours out for "
                  "the move");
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

  Result<> edit_scripts(const std::string& filter) {
    const Content manifest = TRY(read(kPackageFile));
    if (jest_script_in(manifest.value_or("")).first.empty() &&
        !starts_vitest(scripts_in(manifest.value_or(""))["test"])) {
      edits.caveats.push_back(
          fmt::format("no script starts Jest: run all tests with `{}`", script_for_both("jest" + filter)));
    }
    return manifest ? put(kPackageFile, TRY(scripts_for_both_runners(*manifest, filter))) : Result<>();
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
    const std::string old = TRY(read(kPackageFile)).value_or("");
    if (jest_script_in(old).first.empty() && contains(scripts_in(old)["test"], "&&"))
      edits.caveats.emplace_back("if the test script still starts Jest in a way of its own, take that part out");
    const std::string manifest = scripts_without_jest(old);
    const Json package = parse_json(manifest);
    if (!package.is_object()) return {};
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
    Strings needed;
    if (environment_of(survey) == "jsdom") needed.emplace_back("jsdom");
    if (contains(TRY(read(kVitestConfig)).value_or(""), "@babel/core")) needed.emplace_back("@babel/core");
    if (contains(manifest, " --coverage") && !declared.contains("@vitest/coverage-istanbul"))
      needed.emplace_back("@vitest/coverage-v8");
    std::erase_if(needed, [&](const std::string& name) { return declared.contains(name); });
    if (!needed.empty()) {
      edits.caveats.push_back(
          fmt::format("Vitest needs more than package.json lists: run `{}`", install_command(project, needed)));
    }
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

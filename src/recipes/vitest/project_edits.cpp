#include "recipes/vitest/project_edits.h"

#include "base/assets.h"
#include "base/regex.h"
#include "recipes/enzyme/config_file.h"
#include "recipes/enzyme/packages.h"
#include "recipes/vitest/commands.h"
#include "recipes/vitest/vitest_config.h"

namespace regreen::vitest {
namespace {

constexpr std::string_view kPackageFile = "package.json";
constexpr std::string_view kWholeJestObject =
    "// Helpers and packages that still call `jest` get Vitest's functions.\nglobalThis.jest = vi;\n";
constexpr std::string_view kJestForTimers =
    "// Testing Library advances fake timers only through a global of this name.\n"
    "globalThis.jest = { advanceTimersByTime: vi.advanceTimersByTime };\n";

// Collects edits to files, by their paths from the current folder.
class ProjectEditor {
 public:
  ProjectEditor(const Survey& survey, const Project& project, const FileOverlay& base)
      : survey_(survey), project_(project), base_(base) {}

  Result<ProjectEdits> add_vitest() {
    const Strings setup_files = TRY(add_setup_files());
    TRY(add_file(kSplitFile, split_file_for(survey_, setup_files)));
    TRY(add_config(setup_files));
    TRY(edit_script(TRY(add_filter())));
    return edits_;
  }

  Result<ProjectEdits> remove_jest() {
    TRY(put(kSplitFile, std::nullopt));
    if (const std::string name = config_named(project_, "jest.config", base_); !name.empty())
      TRY(put(name, std::nullopt));
    if (const Content config = TRY(read(kVitestConfig)))
      TRY(put(kVitestConfig, with_plain_globs(*config, survey_, TRY(tests_on_vitest()))));
    TRY(replace_setup_files());
    TRY(rewrite_helpers());
    TRY(clear_manifest());
    return edits_;
  }

 private:
  Result<Content> read(std::string_view name) const {
    return read_shown(project_, name, with_change(base_, edits_.change));
  }

  Result<> put(std::string_view name, const Content& text) {
    const std::string path = project_.from_root(std::string(name));
    const Content old = TRY(project_.read(path, base_));
    if (old != text) edits_.change[path] = {old, text};
    return {};
  }

  Result<> add_file(std::string_view name, std::string_view text) {
    return TRY(read(name)) ? Result<>() : put(name, std::string(text));
  }

  bool has_testing_library() const { return !installed_path(project_, "@testing-library/dom").empty(); }

  Result<bool> packages_call_jest() const {
    for (const auto& name : survey_.setup_files()) {
      if (contains(name, "node_modules/") && !contains(name, "jest-dom") &&
          has_word(TRY(read_if_present(project_.folder / name)).value_or(""), "jest"))
        return true;
    }
    return false;
  }

  Result<std::string> globals_text() const {
    std::string text;
    if (!survey_.helpers.empty() || TRY(packages_call_jest()))
      text = kWholeJestObject;
    else if (has_testing_library())
      text = kJestForTimers;
    Json globals = survey_.config.value("globals", Json::object());
    globals.erase("ts-jest");
    if (!globals.empty()) text += fmt::format("Object.assign(globalThis, {});\n", to_text(globals));
    if (survey_.config.value("fakeTimers", Json::object()).value("enableGlobally", false) ||
        Regex("fake|modern|legacy").matches(survey_.config.value("timers", "")))
      text += "vi.useFakeTimers();\n";
    if (survey_.is_on("resetModules")) text += "beforeEach(() => void vi.resetModules());\n";
    if (text.empty()) return text;
    return fmt::format("import {{ {}vi }} from \"vitest\";\n\n{}", survey_.is_on("resetModules") ? "beforeEach, " : "",
                       text);
  }

  // Jest keeps its own set-up files, so Vitest gets a rewritten copy of each that uses Jest.
  Result<Strings> add_setup_files() {
    Strings names = {fmt::format("./{}", kMatchersFile)};
    if (const std::string globals = TRY(globals_text()); !globals.empty()) {
      names.push_back(fmt::format("./{}", kGlobalsFile));
      if (own_config().empty()) TRY(add_file(kGlobalsFile, globals));
    }
    TRY(add_file(kMatchersFile, asset(kStrictMatchersAsset)));
    for (const auto& name : survey_.setup_files()) {
      const std::string path = project_.from_root(name);
      const std::string text = contains(name, "node_modules/") ? "" : TRY(read(name)).value_or("");
      const bool uses_jest = !jest_uses_in(path, text, survey_.settings).empty();
      names.push_back(uses_jest ? copy_for_vitest(name) : name);
      if (!uses_jest || !own_config().empty()) continue;
      const Rewritten rewritten = rewrite_file(path, text, survey_.settings);
      TRY(add_file(names.back(), rewritten.text));
      for (const auto& obstacle : rewritten.obstacles)
        edits_.caveats.push_back(fmt::format("{} needs an edit by hand: {}", names.back(), obstacle.message));
    }
    return names;
  }

  // The file that has settings for Vitest already, or "".
  std::string own_config() const {
    const std::string vite = config_named(project_, "vite.config", base_);
    const std::string vitest = config_named(project_, "vitest.config", base_);
    const std::string text = vite.empty() ? "" : read(vite).value_or(Content()).value_or("");
    return vitest.empty() && Regex(R"(\btest\s*:)").search(text) ? vite : vitest;
  }

  Result<> add_config(const Strings& setup_files) {
    const std::string own = own_config();
    if (own.empty()) {
      if (const Strings lost = settings_without_equivalent(survey_); !lost.empty())
        edits_.caveats.push_back("some of Jest's settings are not carried over to Vitest: " + join(lost, ", "));
      return put(kVitestConfig,
                 vitest_config_for(survey_, project_, setup_files, config_named(project_, "vite.config", base_)));
    }
    if (!contains(TRY(read(own)).value_or(""), kMatchersFile)) {
      edits_.caveats.push_back(
          fmt::format("{} is used as it is: add ./{} to its setupFiles, and keep Jest's files out of its include with "
                      "filesOnVitest() from ./{}",
                      own, kMatchersFile, kSplitFile));
    }
    return {};
  }

  // Gives the flag for the test script, if the settings themselves cannot take the filter.
  Result<std::string> add_filter() {
    const std::string place = fs::path(kSplitFile).lexically_proximate(survey_.config.value("rootDir", "."));
    if (const Json filter = survey_.config.value("filter", Json()); filter.is_string()) {
      if (!contains(to_text(filter), kSplitFile))
        edits_.caveats.push_back(fmt::format("Jest has a filter of its own, which must call ./{} too", kSplitFile));
      return "";
    }
    const std::string manifest = TRY(read(kPackageFile)).value_or("{}\n");
    const auto call = jest_call_in(jest_script_in(manifest).second);
    const std::string flag = " --filter=./" + place;
    if (call && (call->program.ends_with(" test") || Regex(R"(\s(-c|--config)\b)").search(call->flags))) return flag;
    const std::string name = config_named(project_, "jest.config", base_);
    const enzyme::ConfigFile file(name.empty() ? std::string(kPackageFile) : name,
                                  name.empty() ? manifest : TRY(read(name)).value_or(""));
    const bool is_json = name.empty() || name.ends_with(".json");
    const std::string value = "<rootDir>/" + place;
    const std::string item = is_json ? "\"filter\": " + to_text(value) : "filter: " + file.string_for(value);
    if (file.jest_settings()) {
      TRY(put(name.empty() ? kPackageFile : name, file.with_item(file.jest_settings(), item)));
    } else if (name.empty() && file.top_value().kind() == "object" && !enzyme::member_named(file.top_value(), "jest")) {
      TRY(put(kPackageFile, file.with_item(file.top_value(), fmt::format("\"jest\": {{ {} }}", item))));
    } else {
      return flag;
    }
    return "";
  }

  static std::string with_script(const std::string& manifest, const std::string& name, const std::string& script) {
    const enzyme::ConfigFile file(std::string(kPackageFile), manifest);
    const Node member = enzyme::member_named(js::value_of(enzyme::member_named(file.top_value(), "scripts")), name);
    const std::string_view old = js::value_of(member).text();
    const std::string_view key = member.text().substr(0, member.text().size() - old.size());
    return member ? replace_all(manifest, member.text(), fmt::format("{}{}", key, to_text(script))) : manifest;
  }

  Result<> edit_script(const std::string& flags) {
    const std::string manifest = TRY(read(kPackageFile)).value_or("");
    if (const auto [name, script] = jest_script_in(manifest); !name.empty())
      return put(kPackageFile, with_script(manifest, name, script_for_both(script, flags)));
    edits_.caveats.push_back(
        fmt::format("no test script starts Jest: run all tests with `{}`", script_for_both("jest", flags)));
    return {};
  }

  Result<Strings> tests_on_vitest() const {
    Strings names;
    for (const auto& path : TRY(project_.list(project_.from_root("."), base_))) {
      if (!is_script_path(path) || is_generated(path)) continue;
      const std::string text = project_.read(path, base_).value_or(Content()).value_or("");
      if (imports_vitest(text) && Regex(R"(\b(it|test)[.(])").search(text) && project_.shown(path) != kMatchersFile)
        names.push_back(project_.shown(path));
    }
    return names;
  }

  Result<> replace_setup_files() {
    for (const auto& name : survey_.setup_files()) {
      if (!contains(name, "node_modules/") && TRY(read(copy_for_vitest(name)))) TRY(put(name, std::nullopt));
    }
    return {};
  }

  // A helper that the rules cannot finish keeps the global `jest`.
  Result<> rewrite_helpers() {
    Strings left;
    for (const auto& name : survey_.helpers) {
      const std::string path = project_.from_root(name);
      const std::string text = TRY(read(name)).value_or("");
      const Rewritten rewritten = rewrite_file(path, text, survey_.settings);
      // require() cannot load a module that imports Vitest.
      const bool is_commonjs = Regex(R"(\bmodule\.exports\b|(?m:^exports\.))").search(text);
      if (rewritten.obstacles.empty() && !(is_commonjs && imports_vitest(rewritten.text)))
        TRY(put(name, rewritten.text));
      else
        left.push_back(name);
    }
    if (!left.empty())
      edits_.caveats.push_back(
          fmt::format("some helpers still call `jest`, which {} defines: {}", kGlobalsFile, join(left, ", ")));
    const Content globals = TRY(read(kGlobalsFile));
    if (!globals || !left.empty() || TRY(packages_call_jest())) return {};
    const std::string rest = replace_all(*globals, kWholeJestObject, has_testing_library() ? kJestForTimers : "");
    if (!rest.ends_with("\"vitest\";\n\n")) return put(kGlobalsFile, rest);
    const std::string entry = fmt::format(", \"./{}\"", kGlobalsFile);
    const std::string config = TRY(read(kVitestConfig)).value_or("");
    if (!contains(config, entry)) return {};
    TRY(put(kGlobalsFile, std::nullopt));
    return put(kVitestConfig, replace_all(config, entry, ""));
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
    const enzyme::ConfigFile file(std::string(kPackageFile), manifest);
    const Node settings = enzyme::member_named(file.top_value(), "jest");
    TRY(put(kPackageFile, settings ? file.without_item(settings) : manifest));

    Json declared = package.value("dependencies", Json::object());
    declared.update(package.value("devDependencies", Json::object()));
    Strings unused;
    for (const auto& [name, version] : declared.items()) {
      if (part_of_jest.matches(name)) unused.push_back(name);
    }
    const std::string manager = enzyme::package_manager_of(project_);
    if (!unused.empty()) {
      edits_.caveats.push_back(fmt::format("to uninstall Jest, run `{} {} {}`", manager,
                                           manager == "npm" ? "uninstall" : "remove", join(unused, " ")));
    }
    if (environment_of(survey_) == "jsdom" && !declared.contains("jsdom"))
      edits_.caveats.emplace_back("add jsdom to devDependencies, since only Jest's packages have brought it in so far");
    return {};
  }

  const Survey& survey_;
  const Project& project_;
  const FileOverlay& base_;
  ProjectEdits edits_;
};

}  // namespace

std::string copy_for_vitest(const std::string& name) {
  return fs::path(name).replace_extension(".vitest" + fs::path(name).extension().string());
}

Result<ProjectEdits> edits_for_both_runners(const Survey& survey, const Project& project, const FileOverlay& base) {
  return ProjectEditor(survey, project, base).add_vitest();
}

Result<ProjectEdits> edits_without_jest(const Survey& survey, const Project& project) {
  return ProjectEditor(survey, project, {}).remove_jest();
}

}  // namespace regreen::vitest

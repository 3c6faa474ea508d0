#include "recipes/vitest/vitest_config.h"

#include "base/assets.h"
#include "base/regex.h"
#include "recipes/javascript/installed.h"
#include "recipes/vitest/babel.h"

namespace regreen::vitest {
namespace {

constexpr std::string_view kSplitImport = "import { createRequire } from \"node:module\";\n";
constexpr std::string_view kSplitInclude =
    "    // Jest runs the test files that do not import Vitest.\n"
    "    include: createRequire(import.meta.url)(\"./vitest.split.cjs\").filesOnVitest(),\n";

std::string array_literal(const Strings& items) {
  Strings literals;
  for (const auto& item : items) literals.push_back(to_text(item));
  return fmt::format("[{}]", join(literals, ", "));
}

std::string regex_literal(const std::string& pattern) {
  return fmt::format("/{}/", replace_all(replace_all(pattern, "\\/", "/"), "/", "\\/"));
}

// For the globs of `testMatch`, which may have groups such as ?(x) and +(spec|test).
std::string pattern_of_glob(std::string_view glob) {
  std::string pattern;
  Strings closers;
  for (std::size_t i = 0; i < glob.size(); ++i) {
    const std::string_view rest = glob.substr(i);
    const char next = rest.front();
    if (rest.starts_with("**")) {
      pattern += rest.starts_with("**/") ? "(.*/)?" : ".*";
      i += 2;
    } else if (rest.substr(1).starts_with('(') && contains("?*+@", rest.substr(0, 1))) {
      pattern += '(';
      closers.push_back(next == '@' ? ")" : std::string{')', next});
      ++i;
    } else if (next == '(' || next == '{') {
      pattern += '(';
      closers.emplace_back(")");
    } else if ((next == ')' || next == '}') && !closers.empty()) {
      pattern += closers.back();
      closers.pop_back();
    } else if (next == '*' || next == '?') {
      pattern += next == '*' ? "[^/]*" : "[^/]";
    } else {
      if (next == '.' || next == '+' || next == '$') pattern += '\\';
      pattern += next == ',' && !closers.empty() ? '|' : next;
    }
  }
  return pattern;
}

bool is_css_proxy(const Json& mapping) { return contains(to_text(mapping.at(1)), "identity-obj-proxy"); }

// Jest replaces a module's whole name, and Vite only the part that matches.
std::string alias_for(const Json& mapping) {
  std::string pattern = mapping.at(0);
  const std::string target = mapping.at(1).is_array() ? mapping.at(1).at(0) : mapping.at(1);
  if (!Regex(R"(\^([^|]|\([^()]*\))*\$)").matches(pattern)) pattern = fmt::format("^.*?(?:{}).*$", pattern);
  const std::string replacement =
      target.starts_with('.') ? fmt::format("inProject({})", to_text(target)) : to_text(target);
  return fmt::format("      {{ find: {}, replacement: {} }},\n", regex_literal(pattern), replacement);
}

int major_version_of(const std::string& package, const fs::path& folder) {
  return version_of(package, folder).value_or(PackageVersion()).major;
}

// Vite compiles with Oxc from version 8 on, and with esbuild before.
std::string jsx_settings_for(const Survey& survey, const Project& project, bool is_automatic, bool is_in_js_files) {
  const bool is_oxc = major_version_of("vite", folder_of_package("vitest", project.folder)) >= 8;
  Strings settings;
  if (is_automatic) settings.emplace_back(is_oxc ? R"(jsx: { runtime: "automatic" })" : R"(jsx: "automatic")");
  if (is_in_js_files) {
    settings.push_back(fmt::format(R"({}: "{}", include: /\.[cm]?[jt]sx?$/, exclude: /node_modules/)",
                                   is_oxc ? "lang" : "loader", survey.has_typescript ? "tsx" : "jsx"));
  }
  return settings.empty() ? "" : fmt::format("  {}: {{ {} }},\n", is_oxc ? "oxc" : "esbuild", join(settings, ", "));
}

// What Vite must do in place of Jest's resolver and of Babel.
std::string vite_settings_for(const Survey& survey, const Project& project, bool has_vite_config) {
  std::string text, aliases;
  for (const Json& mapping : survey.config.value("moduleNameMapper", Json::array())) {
    if (!is_css_proxy(mapping)) aliases += alias_for(mapping);
  }
  if (!aliases.empty()) text += fmt::format("  resolve: {{\n    alias: [\n{}    ],\n  }},\n", aliases);
  const Strings folders = survey.module_folders();
  std::string plugins;
  if (!folders.empty())
    plugins += fill(asset("vitest/templates/module_paths.txt"), {{"folders", array_literal(folders)}});
  // With a Vite config, Vite builds the code and needs no help.
  const auto babel = has_vite_config ? std::nullopt : babel_transform_of(survey, project);
  if (babel) {
    plugins += fill(asset("vitest/templates/babel.txt"),
                    {{"files", regex_literal(babel->files)}, {"options", to_text(babel->options)}});
  }
  if (!plugins.empty()) text += fmt::format("  plugins: [\n{}  ],\n", plugins);
  const bool is_automatic = !has_vite_config && major_version_of("react", project.folder) >= 17;
  text += jsx_settings_for(survey, project, is_automatic, survey.has_jsx_in_js && !babel);
  return text;
}

std::string test_settings_for(const Survey& survey, const Strings& setup_files) {
  const Json& config = survey.config;
  std::string text(kSplitInclude);
  const auto set = [&](std::string_view key, const std::string& value) {
    text += fmt::format("    {}: {},\n", key, value);
  };
  set("globals", "true");
  if (environment_of(survey) != "node") set("environment", to_text(environment_of(survey)));
  if (environment_of(survey) == "jsdom") {
    const std::string url = config.value("testEnvironmentOptions", Json::object())
                                .value("url", config.value("testURL", "http://localhost/"));
    set("environmentOptions", fmt::format("{{ jsdom: {{ url: {} }} }}", to_text(url)));
  }
  set("setupFiles", array_literal(setup_files));
  if (config.value("globalSetup", Json()).is_string()) set("globalSetup", to_text(config.at("globalSetup")));
  set("sequence", R"({ hooks: "list", setupFiles: "list" })");
  set("clearMocks", to_text(survey.is_on("clearMocks")));  // Vitest's default depends on its version
  if (survey.is_on("resetMocks")) set("mockReset", "true");
  if (survey.is_on("restoreMocks")) set("restoreMocks", "true");
  const Json timeout = config.value("testTimeout", Json(5000));
  set("testTimeout", to_text(timeout));
  set("hookTimeout", to_text(timeout));
  if (const Json timers = config.value("fakeTimers", Json::object()); timers.contains("timerLimit"))
    set("fakeTimers", fmt::format("{{ loopLimit: {} }}", to_text(timers.at("timerLimit"))));
  Json format = Json::object();
  if (survey.settings.major_version < 29) format = {{"escapeString", true}, {"printBasicPrototype", true}};
  format.update(config.value("snapshotFormat", Json::object()));
  if (format != Json{{"escapeString", false}, {"printBasicPrototype", false}}) set("snapshotFormat", to_text(format));
  if (const Strings serializers = survey.list("snapshotSerializers"); !serializers.empty())
    set("snapshotSerializers", array_literal(serializers));
  if (contains(to_text(config.value("moduleNameMapper", Json())), "identity-obj-proxy"))
    set("css", R"({ modules: { classNameStrategy: "non-scoped" } })");
  // Packages that Jest transforms are such as Node cannot load by itself, so Vite must transform them too.
  std::string untransformed = join(survey.list("transformIgnorePatterns"), "|");
  Regex(R"((^|\|)\./)").replace_all(untransformed, R"(\1/)");
  if (contains(untransformed, "(?!")) {
    const std::string transformed = fmt::format("^(?!.*(?:{})).*/node_modules/", untransformed);
    set("server", fmt::format("{{ deps: {{ inline: [{}] }} }}", regex_literal(transformed)));
  }
  return text;
}

}  // namespace

std::string vitest_config_for(const Survey& survey, const Project& project, const Strings& setup_files,
                              const std::string& vite_config) {
  const std::string settings =
      fmt::format("{{\n{}  test: {{\n{}  }},\n}}", vite_settings_for(survey, project, !vite_config.empty()),
                  test_settings_for(survey, setup_files));
  const bool has_paths = contains(settings, "inProject(");
  std::string text(kSplitImport);
  if (has_paths) text += "import { fileURLToPath } from \"node:url\";\n";
  text +=
      fmt::format("import {{ defineConfig{} }} from \"vitest/config\";\n", vite_config.empty() ? "" : ", mergeConfig");
  if (!vite_config.empty()) text += fmt::format("import vite from \"./{}\";\n", vite_config);
  if (has_paths) text += "\nconst inProject = (path) => fileURLToPath(new URL(path, import.meta.url));\n";
  if (vite_config.empty()) return fmt::format("{}\nexport default defineConfig({});\n", text, settings);
  return fmt::format(
      "{}\nconst settings = {};\n\nexport default defineConfig(async (env) =>\n"
      "  mergeConfig(await (typeof vite === \"function\" ? vite(env) : vite), settings),\n);\n",
      text, settings);
}

Strings plain_globs_for(const Survey& survey, const Strings& tests) {
  static const Regex suffix_of_test(R"([._-](?:test|spec)\.\w+$)");
  static const Regex folder_name(R"((\./|/)?([\w-][\w./-]*?)/?)");
  Strings include, exclude = {"**/node_modules/**"};
  for (const auto& glob : survey.list("testMatch")) {
    for (const auto& root : glob.starts_with("**") ? survey.list("roots") : Strings{"."}) {
      const std::string path = (fs::path(root) / glob.substr(glob.starts_with('!') ? 1 : 0)).lexically_normal();
      (glob.starts_with('!') ? exclude : include).push_back(path);
    }
  }
  // No glob can stand for `testRegex`, so the globs are taken from the files that it found.
  for (const auto& test : include.empty() ? tests : Strings()) {
    std::string_view suffix;
    const std::string glob = suffix_of_test.search_from(test, 0, suffix) ? fmt::format("**/*{}", suffix) : test;
    if (!has(include, glob)) include.push_back(glob);
  }
  Strings ignored = survey.list("testPathIgnorePatterns");
  append(ignored, survey.list("modulePathIgnorePatterns"));
  for (const auto& pattern : ignored) {
    std::string start, name;
    if (!folder_name.matches(replace_all(pattern, "\\.", "."), &start, &name) || name == "node_modules") continue;
    exclude.push_back(fmt::format("{}{}{}", start == "./" ? "" : "**/", name, contains(name, ".") ? "" : "/**"));
  }
  return {"include: " + array_literal(include), "exclude: " + array_literal(exclude)};
}

std::string split_file_for(const Survey& survey) {
  Strings tests, ignored;
  // The module matches paths that start with "./", as those in the settings do.
  const auto add = [](Strings& list, const std::string& pattern) {
    list.push_back(regex_literal(pattern.starts_with("./") ? "^\\" + pattern : pattern));
  };
  for (const auto& glob : survey.list("testMatch")) {
    const bool is_negated = glob.starts_with('!');
    add(is_negated ? ignored : tests, fmt::format("^{}$", pattern_of_glob(glob.substr(is_negated ? 1 : 0))));
  }
  for (const auto& pattern : survey.list("testRegex")) add(tests, pattern);
  for (const char* key : {"testPathIgnorePatterns", "modulePathIgnorePatterns"}) {
    for (const auto& pattern : survey.list(key)) add(ignored, pattern);
  }
  for (const auto& file : survey.setup_files()) {
    if (contains(file, "__tests__/")) add(ignored, copy_for_vitest(file));
  }
  return fill(
      asset("vitest/templates/split.txt"),
      {{"roots", array_literal(survey.list("roots"))}, {"tests", join(tests, ", ")}, {"ignored", join(ignored, ", ")}});
}

std::string environment_of(const Survey& survey) {
  const std::string environment = survey.config.value("testEnvironment", "");
  return contains(environment, "jsdom") ? "jsdom" : contains(environment, "happy-dom") ? "happy-dom" : "node";
}

Strings settings_without_equivalent(const Survey& survey) {
  static const Regex usual_transform(R"(babel-?jest|babelTransform|ts-jest|@swc/jest|esbuild|sucrase)");
  const Json& config = survey.config;
  Strings names;
  for (const char* key : {"automock", "globalTeardown", "resolver", "snapshotResolver", "reporters",
                          "testResultsProcessor", "coverageThreshold", "collectCoverage", "collectCoverageFrom"}) {
    const Json value = config.value(key, Json());
    if (!value.empty() && value != false) names.emplace_back(key);
  }
  for (const char* key : {"doNotFake", "legacyFakeTimers", "advanceTimers", "now"}) {
    if (config.value("fakeTimers", Json::object()).contains(key)) names.push_back(fmt::format("fakeTimers.{}", key));
  }
  for (const Json& transform : config.value("transform", Json::array())) {
    if (!usual_transform.search(to_text(transform)))
      names.push_back(fmt::format("transform for {}", to_text(transform.at(0))));
  }
  if (contains(to_text(config.value("transform", Json())), "ts-jest")) names.emplace_back("ts-jest's type checks");
  if (!Regex(R"(jest-environment-(node|jsdom)/|happy-dom)").search(config.value("testEnvironment", "")))
    names.emplace_back("testEnvironment");
  return names;
}

}  // namespace regreen::vitest

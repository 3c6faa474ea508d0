#include "judge/file_roles.h"

#include <algorithm>

#include "base/json.h"
#include "base/regex.h"
#include "base/text.h"
#include "syntax/edit.h"
#include "syntax/language.h"
#include "workspace/project.h"

namespace regreen {
namespace {

// The lines that mention tests, with the lines nested under them by section or by indentation.
Strings lines_about_tests(std::string_view text) {
  static const Regex about(
      R"((?i)(\b|_)(py|c|auto|doc|skip|vi)?test|\b(jest|rspec|mocha|surefire|excludes?|harness)\b)");
  static const Regex section(R"(\[\[?[\w.:"-]+\]\]?)");
  static const Regex registers_more(R"((add_test|add_executable|target_\w+|gtest_discover_tests)\s*\(.*|)"
                                    R"(test(Implementation|RuntimeOnly|CompileOnly)\b.*|<scope>test</scope>)");
  // These mention pytest or a tests folder, but do not affect how tests run.
  static const Regex unrelated_setting(
      R"(dependenc|requires|^\[(project(\.urls)?|metadata|options.*)\]|)"
      R"(\b(ruff|mypy|black|isort|flake8|pylint|pyright|coverage|setuptools|poetry)\b)");
  Strings found;
  bool in_section = false;
  bool in_unrelated_section = false;
  std::size_t below = std::string_view::npos;
  for (const auto line : lines_of(text)) {
    const std::string_view words = trim(line);
    if (words.empty() || words.starts_with('#')) continue;
    if (section.matches(words)) {
      in_section = about.search(words);
      in_unrelated_section = unrelated_setting.search(words);
    }
    if (in_unrelated_section) continue;
    if (indentation_of(line).size() <= below) {
      below = about.search(words) ? indentation_of(line).size() : std::string_view::npos;
    }
    if ((in_section || below != std::string_view::npos) && !registers_more.matches(words)) {
      found.emplace_back(words);
    }
  }
  return found;
}

Json test_settings_of_package(std::string_view text) {
  const Json package = parse_json(text);
  Json settings = Json::object();
  if (!package.is_object()) return settings;
  for (const char* key : {"jest", "vitest", "mocha"}) settings[key] = package.value(key, Json());
  const Json scripts = package.value("scripts", Json());
  for (const auto& [name, script] : scripts.items()) {
    if (contains(name, "test")) settings[name] = script;
  }
  return settings;
}

}  // namespace

bool is_test_file(std::string_view path) {
  static const Regex test(
      R"((^|/)(tests?|specs?|__tests__|__mocks__|__snapshots__|testdata|\w*testcases)/|)"
      R"((^|/)(test_[^/]*\.(py|rb|c|cc|cpp|sh)|tests?\.\w+)$|)"
      R"([._-](tests?|unittest|test_helpers?)\.\w+$|[._-]spec\.(rb|[cm]?[jt]sx?|coffee|cr|lua|sh)$|)"
      R"([a-z0-9](Tests?|IT)\.(java|kt)$|\.snap$)");
  return test.search(path);
}

bool is_runner_setting(std::string_view path) {
  static const Regex setting(
      R"((^|/)(\.?pytest\.(ini|toml)|conftest\.py|tox\.ini|(site|user)customize\.py|[^/]*\.pth|\.rspec(-local)?|)"
      R"((spec|rails|test)_helper\.rb|(jest|vitest)\.(config|setup|workspace)\.\w+|setupTests\.\w+|\.mocharc\.\w+|)"
      R"(vitest\.(split|matchers|globals)\.[cm]js|)"
      R"(\.mvn/\w+\.config|junit-platform\.properties|nextest\.toml|CTestCustom\.cmake|regreen\.toml)$)");
  return setting.search(path);
}

bool is_product_code(std::string_view path) {
  // Languages that regreen does not parse. Shell scripts are left out, since they often run the tests.
  static const Regex other_source(
      R"(\.(pyx|pyi|vue|svelte|astro|coffee|php|cs|fs|kt|scala|groovy|clj[sc]?|swift|mm?|dart|exs?|erl|hs|ml|lua|p[lm]|)"
      R"([rR]|jl|zig|nim|cr|sql|erb|haml|slim|ejs|hbs|jinja2?|j2|tmpl)$)");
  static const Regex setting(
      R"((^|/)\.|[.-](config|conf|setup)\.[cm]?[jt]s$|(^|/)(setup|noxfile|manage)\.py$|^build\.rs$|)"
      R"((?i:(^|/)(grunt|gulp)file\.)|^config/.*\.rb$|(^|/)settings(/\w+)?\.py$)");
  static const Regex not_product(R"((?i)(^|/)(vendor|third[_-]?party|e2e|cypress|step_definitions|_*fixtures_*|)"
                                 R"((test|spec)(ing)?[_-]?(util|helper|support|setting|setup)s?)(/|\.\w+$))");
  return (!languages_of(path).empty() || other_source.search(path)) && !is_test_file(path) &&
         !is_runner_setting(path) && !is_generated(path) && !setting.search(path) && !not_product.search(path);
}

bool is_manifest(std::string_view path) {
  static const Regex manifest(
      R"((^|/)(pyproject\.toml|setup\.cfg|Cargo\.toml|\.cargo/config\.toml|pom\.xml|build\.gradle(\.kts)?|)"
      R"(CMakeLists\.txt|Makefile|Rakefile|vite\.config\.\w+|package\.json)$)");
  return manifest.search(path);
}

bool changes_runner_settings(std::string_view path, std::string_view before, std::string_view after) {
  if (path == "package.json" || path.ends_with("/package.json")) {
    return test_settings_of_package(before) != test_settings_of_package(after);
  }
  return is_manifest(path) && lines_about_tests(before) != lines_about_tests(after);
}

}  // namespace regreen

#include "recipes/vitest/babel.h"

#include "base/regex.h"
#include "recipes/javascript/config_file.h"
#include "recipes/javascript/installed.h"

namespace regreen::vitest {
namespace {

bool is_standard_plugin(const Node& item) {
  static const Regex standard(
      R"(@babel/(preset-)?(env|typescript)|@babel/(plugin-)?(syntax-.*|transform-(modules-.*|runtime|typescript)|)"
      R"((transform|proposal)-(class-properties|object-rest-spread|optional-chaining|nullish-.*|private-.*)))");
  const js::Nodes with_options = item.kind() == "array" ? item.named_children() : js::Nodes{item};
  return !with_options.empty() && standard.matches(js::string_value(with_options.front()).value_or(""));
}

bool needs_babel(const Json& options, const Project& project) {
  if (does_more_than_vite("options.json", to_text(options))) return true;
  Strings names = {".babelrc", config_named(project, ".babelrc", {}), config_named(project, "babel.config", {})};
  if (const Json named = options.value("configFile", Json()); named.is_string()) names.push_back(named);
  for (const auto& name : names) {
    const Content text = name.empty() ? Content() : read_if_present(project.folder / name).value_or(Content());
    if (text && does_more_than_vite(name == ".babelrc" ? ".babelrc.json" : name, *text)) return true;
  }
  const Json package = parse_json(read_shown(project, "package.json", {}).value_or(Content()).value_or(""));
  return package.contains("babel") && does_more_than_vite("babel.json", to_text(package.at("babel")));
}

}  // namespace

bool does_more_than_vite(const std::string& name, const std::string& text) {
  const ConfigFile file(name, text);
  // Settings that come from elsewhere may hold anything.
  if (Regex(R"(\b(require\(|import\s|extends\b))").search(text) ||
      !js::all_of_kind(file.root(), "shorthand_property_identifier").empty())
    return true;
  return std::ranges::any_of(js::all_of_kind(file.root(), "pair"), [](const Node& member) {
    const Node list = js::value_of(member);
    return js::is_one_of(js::key_of(member), {"presets", "plugins"}) &&
           (list.kind() != "array" || !std::ranges::all_of(list.named_children(), is_standard_plugin));
  });
}

std::optional<BabelTransform> babel_transform_of(const Survey& survey, const Project& project) {
  if (folder_of_package("@babel/core", project.folder).empty()) return std::nullopt;
  for (const Json& transform : survey.config.value("transform", Json::array())) {
    const std::string transformer = transform.at(1);
    if (contains(transformer, "react-scripts/config/jest/babelTransform")) {
      const Json preset = Json::array(
          {"react-app",
           {{"runtime",
             version_of("react", project.folder).value_or(PackageVersion()).major >= 17 ? "automatic" : "classic"}}});
      return BabelTransform{transform.at(0),
                            {{"presets", Json::array({preset})}, {"babelrc", false}, {"configFile", false}}};
    }
    if (!contains(transformer, "/babel-jest/")) continue;
    const Json options = transform.size() > 2 && transform.at(2).is_object() ? transform.at(2) : Json::object();
    if (survey.has_jsx_in_js || needs_babel(options, project)) return BabelTransform{transform.at(0), options};
  }
  return std::nullopt;
}

}  // namespace regreen::vitest

#include "recipes/enzyme/rules/helpers_module.h"

#include <algorithm>

#include "base/assets.h"
#include "base/regex.h"
#include "recipes/enzyme/side_files.h"

namespace regreen::enzyme {
namespace {

std::string without_types(const Node& code) {
  return code.rewritten([](const Node& node) -> std::optional<std::string> {
    const bool is_type = js::is_one_of(node.kind(), {"type_annotation", "type_arguments"}) ||
                         node.field("declaration").kind() == "type_alias_declaration" ||
                         node.field("pattern").text() == "this";
    if (is_type) return "";
    if (node.kind() == "optional_parameter") return std::string(node.field("pattern").text());
    const Node inner = node.kind() == "parenthesized_expression" ? node.named_children().front() : node;
    if (inner.kind() == "as_expression") return without_types(inner.named_children().front());
    return {};
  });
}

std::string as_common_js(std::string text) {
  static const Regex exported(R"((?m)^export (?:function|const) (\w+))");
  Strings names;
  std::string_view rest = text;
  for (std::string name; exported.find_next(rest, &name);) names.push_back(name);
  Regex(R"((?m)^import (?:\* as )?(.*) from (".*");)").replace_all(text, R"(const \1 = require(\2);)");
  Regex("(?m)^export ").replace_all(text, "");
  return fmt::format("{}\nmodule.exports = {{ {} }};\n", text, join(names, ", "));
}

// A runner may take every file in a folder of tests for a test, if the tests have no suffix of their own.
bool may_be_taken_for_test(const fs::path& folder, const std::string& test) {
  const bool has_suffix = Regex(R"([._-](test|spec)\.\w+$)").search(test);
  return contains(folder.string(), "__tests__") ||
         (!has_suffix && Regex("(^|/)(tests?|specs?)(/|$)").search(folder.string()));
}

// Beside the file that sets Enzyme up, or else in the outermost folder of the package that holds the test.
fs::path folder_for_new_module(const RewriteContext& context) {
  const TestFile& test = context.original.file;
  fs::path outermost = fs::path(test.path()).parent_path(), package = outermost;
  for (; !package.empty() && !test.reader()(package / "package.json"); package = package.parent_path())
    outermost = package;
  Strings loaded = context.original.recording.loaded;
  std::ranges::sort(loaded);
  for (const auto& path : loaded) {
    const fs::path folder = fs::path(path).parent_path();
    if (path != test.path() && folder != package && folder.string().starts_with(package.string()) &&
        !may_be_taken_for_test(folder, test.path()) && contains(test.reader()(path).value_or(""), "enzyme-adapter-"))
      return folder;
  }
  return may_be_taken_for_test(outermost, test.path()) ? package : outermost;
}

}  // namespace

HelpersModule helpers_module_for(const RewriteContext& context) {
  const TestFile& test = context.original.file;
  const fs::path folder = folder_for_new_module(context);
  std::string name(kHelpersModule);
  for (;; name.insert(0, "test.")) {
    const Strings modules = modules_named(folder / name, test.reader());
    const auto is_ours = [&](const std::string& path) { return contains(*test.reader()(path), "component-stub"); };
    if (!std::ranges::all_of(modules, is_ours)) continue;
    if (modules.empty()) break;
    // TypeScript would not accept a module without types, and a module with types would take its place.
    if (!context.is_typed || modules.front().ends_with(".ts")) return {modules.front()};
  }
  const std::string stem = folder / name;
  const Source typed("helpers.ts", std::string(asset("enzyme/templates/componentHelpers.ts")));
  if (context.is_typed) return {stem + ".ts", typed.text()};
  const std::string text = replace_all(without_types(typed.root()), "\n\n\n\n", "\n\n");
  return {stem + ".js", js::all_of_kind(test.root(), "import_statement").empty() ? as_common_js(text) : text};
}

std::string specifier_for(const std::string& path, const std::string& importer) {
  const std::string relative =
      (fs::path("/") / path).lexically_normal().lexically_relative((fs::path("/") / importer).parent_path());
  return relative.starts_with('.') ? relative : "./" + relative;
}

}  // namespace regreen::enzyme

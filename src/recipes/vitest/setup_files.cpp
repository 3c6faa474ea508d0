#include "recipes/vitest/setup_files.h"

#include "base/regex.h"
#include "recipes/vitest/commands.h"

namespace regreen::vitest {
namespace {

constexpr std::string_view kWholeJestObject =
    "// Helpers and packages that still call `jest` get Vitest's functions.\nglobalThis.jest = vi;\n";
constexpr std::string_view kJestForTimers =
    "// Testing Library advances fake timers only through a global of this name.\n"
    "globalThis.jest = { advanceTimersByTime: vi.advanceTimersByTime };\n";

bool has_testing_library(const Editor& editor) {
  return !installed_path(editor.project, "@testing-library/dom").empty();
}

Result<bool> packages_call_jest(const Editor& editor) {
  for (const auto& name : editor.survey.setup_files()) {
    if (contains(name, "node_modules/") && !contains(name, "jest-dom") &&
        has_word(TRY(read_if_present(editor.project.folder / name)).value_or(""), "jest"))
      return true;
  }
  return false;
}

Result<std::string> globals_text(const Editor& editor) {
  std::string text;
  if (!editor.survey.helpers.empty() || TRY(packages_call_jest(editor)))
    text = kWholeJestObject;
  else if (has_testing_library(editor))
    text = kJestForTimers;
  Json globals = editor.survey.config.value("globals", Json::object());
  globals.erase("ts-jest");
  if (!globals.empty()) text += fmt::format("Object.assign(globalThis, {});\n", to_text(globals));
  if (editor.survey.config.value("fakeTimers", Json::object()).value("enableGlobally", false) ||
      Regex("fake|modern|legacy").matches(editor.survey.config.value("timers", "")))
    text += "vi.useFakeTimers();\n";
  if (editor.survey.is_on("resetModules")) text += "beforeEach(() => void vi.resetModules());\n";
  if (text.empty()) return text;
  return fmt::format("import {{ {}vi }} from \"vitest\";\n\n{}",
                     editor.survey.is_on("resetModules") ? "beforeEach, " : "", text);
}

}  // namespace

Result<Strings> add_setup_files(Editor& editor) {
  Strings names = {fmt::format("./{}", kMatchersFile)};
  if (const std::string globals = TRY(globals_text(editor)); !globals.empty()) {
    names.push_back(fmt::format("./{}", kGlobalsFile));
    TRY(editor.add_file(kGlobalsFile, globals));
  }
  for (const auto& name : editor.survey.setup_files()) {
    const std::string path = editor.project.from_root(name);
    const std::string text = contains(name, "node_modules/") ? "" : TRY(editor.read(name)).value_or("");
    const bool uses_jest = !jest_uses_in(path, text, editor.survey.settings).empty();
    names.push_back(uses_jest ? copy_for_vitest(name) : name);
    if (!uses_jest) continue;
    const Rewritten rewritten = rewrite_file(path, text, editor.survey.settings);
    TRY(editor.add_file(names.back(), rewritten.text));
    for (const auto& obstacle : rewritten.obstacles)
      editor.edits.caveats.push_back(fmt::format("{} needs an edit by hand: {}", names.back(), obstacle.message));
  }
  return names;
}

Result<> remove_setup_files(Editor& editor) {
  for (const auto& name : editor.survey.setup_files()) {
    if (!contains(name, "node_modules/") && TRY(editor.read(copy_for_vitest(name))))
      TRY(editor.put(name, std::nullopt));
  }
  return {};
}

Result<> rewrite_helpers(Editor& editor) {
  Strings left;
  for (const auto& name : editor.survey.helpers) {
    const std::string path = editor.project.from_root(name);
    const std::string text = TRY(editor.read(name)).value_or("");
    const Rewritten rewritten = rewrite_file(path, text, editor.survey.settings);
    // require() cannot load a module that imports Vitest.
    const bool is_commonjs = Regex(R"(\bmodule\.exports\b|(?m:^exports\.))").search(text);
    if (rewritten.obstacles.empty() && !(is_commonjs && imports_vitest(rewritten.text)))
      TRY(editor.put(name, rewritten.text));
    else
      left.push_back(name);
  }
  if (!left.empty())
    editor.edits.caveats.push_back(
        fmt::format("some helpers still call `jest`, which {} defines: {}", kGlobalsFile, join(left, ", ")));
  const Content globals = TRY(editor.read(kGlobalsFile));
  if (!globals || !left.empty() || TRY(packages_call_jest(editor))) return {};
  const std::string rest = replace_all(*globals, kWholeJestObject, has_testing_library(editor) ? kJestForTimers : "");
  if (!rest.ends_with("\"vitest\";\n\n")) return editor.put(kGlobalsFile, rest);
  const std::string entry = fmt::format(", \"./{}\"", kGlobalsFile);
  const std::string config = TRY(editor.read(kVitestConfig)).value_or("");
  if (!contains(config, entry)) return {};
  TRY(editor.put(kGlobalsFile, std::nullopt));
  return editor.put(kVitestConfig, replace_all(config, entry, ""));
}

}  // namespace regreen::vitest

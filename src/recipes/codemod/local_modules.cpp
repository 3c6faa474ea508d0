#include "recipes/codemod/local_modules.h"

#include "base/regex.h"
#include "recipes/codemod/folder.h"
#include "recipes/codemod/rules/example_file.h"

namespace regreen::codemod {
namespace {

// These two are as in templates/library/paths.ts.
const Regex kLocalStart(R"(^((\.\.?(/|$))+|[@~#]/))");
const Regex kFileEnding(R"((/index)?(\.[cm]?[jt]sx?)?/?$)");

std::string with_part_removed(const Regex& part, std::string text) {
  part.replace_all(text, "");
  return text;
}

Strings relative_modules_in(const std::string& path, const std::string& text) {
  const Source source(path, text);
  Strings modules;
  for (const auto& string : js::all_of_kind(source.root(), "string")) {
    const std::string value = js::string_value(string).value_or("");
    if (value.starts_with('.') && is_module_name(string)) modules.push_back(value);
  }
  return modules;
}

// A bundler may add any extension, and TypeScript reads `.js` as `.ts`.
bool module_exists(const fs::path& module) {
  const std::string name = module.filename(), stem = module.stem();
  std::error_code error;
  return is_folder(module) ||
         std::ranges::any_of(fs::directory_iterator(module.parent_path(), error), [&](const auto& entry) {
           const std::string other = entry.path().filename();
           return other == name || other.starts_with(stem + ".");
         });
}

}  // namespace

bool is_same_module(const std::string& path, const std::string& written, const std::string& module) {
  static const Regex decoration("^node:|/$");
  if (!kLocalStart.search(module))
    return with_part_removed(decoration, written) == with_part_removed(decoration, module);
  const fs::path target =
      written.starts_with('.') ? (fs::path(path).parent_path() / written).lexically_normal() : fs::path(written);
  const std::string end = with_part_removed(kFileEnding, with_part_removed(kLocalStart, module));
  return kLocalStart.search(written) && with_part_removed(kFileEnding, "/" + target.string()).ends_with("/" + end);
}

Strings files_of_module(const Strings& paths, const std::string& module) {
  Strings files;
  std::ranges::copy_if(paths, std::back_inserter(files), [&](const std::string& path) {
    return kLocalStart.search(module) && is_script(path) && !contains(path, "__mocks__") &&
           is_same_module("", "./" + path, module);
  });
  return files;
}

std::string missing_module(const Project& project, const std::string& path, const std::string& before,
                           const std::string& after) {
  const Strings known = relative_modules_in(path, before);
  for (const auto& module : relative_modules_in(path, after)) {
    if (!has(known, module) && !module_exists(((project.root / path).parent_path() / module).lexically_normal()))
      return module;
  }
  return "";
}

}  // namespace regreen::codemod

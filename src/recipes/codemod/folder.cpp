#include "recipes/codemod/folder.h"

#include <algorithm>

#include "base/regex.h"
#include "propose/saved_text.h"
#include "recipes/codemod/variations_file.h"
#include "recipes/options.h"

namespace regreen::codemod {
namespace {

constexpr std::array kExtensions = {".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts"};

std::string extension_of(const fs::path& stem) {
  const auto* found = std::ranges::find_if(kExtensions, [&](const char* end) { return is_file(stem.string() + end); });
  return found != kExtensions.end() ? *found : "";
}

Result<> read_example(const Project& project, Folder& folder) {
  const std::string extension = extension_of(project.root / folder.inside("example-input"));
  if (extension.empty())
    return fail(ErrorKind::usage, "{} has no example-input.ts, .tsx, .js or .jsx", project.shown(folder.path));
  const std::string input = folder.inside("example-input" + extension);
  folder.output_path = folder.inside("example-output" + extension);
  const std::string before = TRY(read_text(project.folder / project.shown(input)));
  const std::string after = TRY(read_text(project.folder / project.shown(folder.output_path)));
  folder.example = {Origin::example, "example", extension, before, after, input};
  return {};
}

Result<> read_fixtures_and_tests(const Project& project, Folder& folder) {
  static const Regex fixture(R"((?:.*/)?__testfixtures__/(.+)\.input(\.\w+))");
  static const Regex test(R"(([.-](test|spec)\.|__tests__/[^/]*\.)[cm]?[jt]sx?$)");
  for (const auto& path : TRY(project.list(folder.path, {}))) {
    std::string name, extension;
    if (!fixture.matches(path, &name, &extension) || !is_script(path)) {
      if (test.search(path) && !contains(path, kFixtures)) folder.tests.push_back(path);
      continue;
    }
    const std::string output = path.substr(0, path.rfind(".input")) + ".output" + extension;
    const Content expected = TRY(project.read(output, {}));
    if (!expected) return fail(ErrorKind::usage, "{} is missing, and its input is there", project.shown(output));
    const std::string text = decoded(TRY(project.read(path, {})).value_or(""));
    // To jscodeshift's own test helper, an empty output means no change.
    folder.fixtures.push_back(
        {Origin::fixture, name, extension, text, trim(*expected).empty() ? text : decoded(*expected), path});
  }
  return {};
}

}  // namespace

bool is_script(std::string_view path) {
  return std::ranges::any_of(kExtensions, [&](const char* end) { return path.ends_with(end); }) &&
         !path.ends_with(".d.ts");
}

bool is_codemod_folder(const fs::path& folder) { return !extension_of(folder / "example-input").empty(); }

bool is_installed(std::string_view package, fs::path folder) {
  for (; !is_folder(folder / "node_modules" / package); folder = folder.parent_path()) {
    if (folder == folder.root_path()) return false;
  }
  return true;
}

Result<Folder> read_folder(const Project& project, const std::string& given) {
  Folder folder{.path = TRY(project.resolve(given))};
  if (!is_folder(project.root / folder.path)) return fail(ErrorKind::usage, "{}: no such folder", given);
  folder.description = TRY(read_text(project.folder / project.shown(folder.inside("description.md"))));
  TRY(read_example(project, folder));
  TRY(read_fixtures_and_tests(project, folder));
  const std::string written_in = extension_of(project.root / folder.inside("codemod"));
  folder.codemod_path = folder.inside("codemod" + (written_in.empty() ? ".ts" : written_in));
  folder.codemod = TRY(project.read(folder.codemod_path, {}));
  folder.variations = TRY(project.read(folder.inside(kVariationsFile), {}));
  TRY(check_editable(project.shown(folder.codemod_path), folder.codemod.value_or("")));
  TRY(check_editable(project.shown(folder.inside(kVariationsFile)), folder.variations.value_or("")));
  if (is_installed("jscodeshift", project.root / folder.path)) return folder;
  return fail(ErrorKind::environment,
              "jscodeshift is not installed. Run: npm install --save-dev jscodeshift @types/jscodeshift typescript");
}

}  // namespace regreen::codemod

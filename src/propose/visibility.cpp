#include "propose/visibility.h"

#include "base/regex.h"
#include "workspace/credentials.h"

namespace regreen {
namespace {

bool is_installed_package(std::string_view path) {
  static const Regex packages(
      R"((^|/)(node_modules|bower_components|site-packages|dist-packages|vendor/[^/.][^/]*/[^/]+)/)", Regex::bytes);
  return packages.search(path);
}

// Whether the path is at or under a dotfile of the home folder. This matters if the project contains that folder.
bool is_home_dotfile(const fs::path& path) {
  const fs::path home = home_folder();
  return !home.empty() && is_within(path, home) && path != home &&
         path.lexically_relative(home).string().starts_with('.');
}

}  // namespace

bool Visibility::hides(const std::string& path) {
  if (scope_.is_target(path)) return false;
  if (scope_.hides(path)) return true;
  if (!is_file(project_.root / path)) return false;
  if (!secret_files_) secret_files_ = secret_files(project_);
  if (has(*secret_files_, path)) return true;
  // `--allow src` does not expose the ignored files that happen to be in src.
  const bool is_named = std::ranges::any_of(
      scope_.allowed, [&](const auto& given) { return is_within(path, given) && is_ignored(given); });
  if (is_named) return false;
  if (is_within(home_folder(), project_.root) && is_home_dotfile(project_.root / path)) return true;
  return !is_installed_package(path) && is_ignored(path);
}

void Visibility::note_not_ignored(const Strings& paths) {
  for (const auto& path : paths) ignored_[path] = false;
}

bool Visibility::is_ignored(const std::string& path) {
  if (!ignored_.contains(path)) ignored_[path] = project_.is_ignored(path);
  return ignored_[path];
}

}  // namespace regreen

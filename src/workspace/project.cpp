#include "workspace/project.h"

#include <set>

#include "base/process.h"
#include "base/regex.h"

namespace regreen {
namespace {

std::optional<fs::path> nearest_with(fs::path folder, std::string_view name) {
  const fs::path home = home_folder();
  for (std::error_code ignored; !fs::exists(folder / name, ignored);) {
    if (folder == folder.root_path() || is_within(home, folder.parent_path())) return std::nullopt;
    folder = folder.parent_path();
  }
  return folder;
}

// Unlike weakly_canonical, also follows a link to a file that is not there yet.
fs::path follow_links(const fs::path& path, std::error_code& error) {
  constexpr int kMaxLinkDepth = 40;
  fs::path real = fs::weakly_canonical(path, error);
  std::error_code absent;
  for (int i = 0; i < kMaxLinkDepth && !error && fs::is_symlink(real, absent); ++i) {
    real = fs::weakly_canonical(real.parent_path() / fs::read_symlink(real, absent), error);
  }
  return real;
}

Strings walk(const fs::path& root, const std::string& below) {
  Strings paths = {below};
  std::error_code error;
  fs::recursive_directory_iterator entry(root / below, fs::directory_options::skip_permission_denied, error);
  for (; !error && entry != end(entry); entry.increment(error)) {
    const std::string path = entry->path().lexically_normal().lexically_relative(root);
    if (is_generated(path + "/")) {
      entry.disable_recursion_pending();
    } else if (std::error_code ignored; !fs::is_directory(entry->symlink_status(ignored))) {
      paths.push_back(path);
    }
  }
  return paths;
}

}  // namespace

FileOverlay with_change(FileOverlay overlay, const ChangeSet& change) {
  for (const auto& [path, file] : change) overlay[path] = file.after;
  return overlay;
}

FileOverlay before(const ChangeSet& change) {
  FileOverlay overlay;
  for (const auto& [path, file] : change) overlay[path] = file.before;
  return overlay;
}

Result<Project> Project::find(const fs::path& folder) {
  std::error_code error;
  const fs::path real = fs::canonical(folder, error);
  if (error) return fail(ErrorKind::environment, "cannot use the folder {}: {}", folder.string(), error.message());
  return Project{nearest_with(real, ".git").value_or(nearest_with(real, "regreen.toml").value_or(real)), real};
}

Result<std::string> Project::resolve(std::string_view given) const {
  if (given.empty() || contains(given, {"\0", 1}))
    return fail(ErrorKind::usage, "'{}' is not a path", printable(given));
  std::error_code error;
  const fs::path real = follow_links(folder / given, error);
  if (error) return fail(ErrorKind::usage, "{}: {}", given, error.message());
  if (!is_within(real, root)) return fail(ErrorKind::usage, "{} is outside the project", given);
  const fs::path path = (real.has_filename() ? real : real.parent_path()).lexically_relative(root);
  for (const auto& part : path) {
    const std::string name = lowercase(part.string());
    if (name == ".git" || name == ".regreen")
      return fail(ErrorKind::usage, "{} is in {}, which is off limits", given, name);
  }
  return path.string();
}

std::string Project::shown(const std::string& path) const {
  return path.empty() ? "" : (root / path).lexically_normal().lexically_relative(folder).string();
}

std::string Project::from_root(const std::string& given) const {
  return (folder / given).lexically_normal().lexically_relative(root);
}

Result<Content> Project::read(const std::string& path, const FileOverlay& overlay) const {
  const auto found = overlay.find(path);
  return found != overlay.end() ? found->second : read_if_present(root / path);
}

bool Project::holds(const std::string& path, const Content& content) const {
  const Result<Content> now = read(path, {});
  return now && *now == content && is_reached_without_links(path);
}

Result<Strings> Project::list(const std::string& below, const FileOverlay& overlay) const {
  std::set<std::string> paths;
  for (auto& path : entries(below)) {
    std::error_code ignored;
    if (!is_generated(path) && fs::is_regular_file(fs::symlink_status(root / path, ignored))) paths.insert(path);
  }
  for (const auto& [path, content] : overlay) {
    if (!content) paths.erase(path);
    if (content && (below == "." || is_within(path, below))) paths.insert(path);
  }
  return Strings(paths.begin(), paths.end());
}

Strings Project::entries(const std::string& below) const {
  const auto known = git({"--literal-pathspecs", "ls-files", "-zco", "--exclude-standard", "--", below});
  return known ? split(*known, '\0') : walk(root, below);
}

Result<std::string> Project::git(Strings arguments, int highest_good_status) const {
  // Even `git diff` would otherwise write a refreshed index.
  arguments.insert(arguments.begin(), {"git", "--no-optional-locks", "-c", "diff.autoRefreshIndex=false"});
  return output_of({std::move(arguments), {{"GIT_CEILING_DIRECTORIES", root.parent_path()}}, root},
                   highest_good_status);
}

bool Project::is_ignored(const std::string& path) const {
  fs::path asked = path;
  for (fs::path above = asked; !above.empty();) {
    above = above.parent_path();
    if (!is_repository(root / above)) continue;
    const fs::path top = above.empty() ? root : root / above;
    const auto match = Project{top, top}.git({"check-ignore", "--", "." / (root / asked).lexically_relative(top)}, 1);
    if (!match || !match->empty()) return true;
    asked = above;
  }
  return false;
}

Result<> Project::check_repository() const {
  if (is_repository(root)) TRY(git({"rev-parse", "--git-dir"}));
  return {};
}

std::optional<Project::GitFolders> Project::external_git_folders() const {
  if (!is_file(root / ".git")) return std::nullopt;
  const Strings lines = split(git({"rev-parse", "--git-dir", "--git-common-dir"}).value_or(""), '\n');
  if (lines.size() != 2) return std::nullopt;
  std::error_code ignored;
  return GitFolders{fs::weakly_canonical(root / lines[0], ignored), fs::weakly_canonical(root / lines[1], ignored)};
}

bool is_generated(std::string_view path) {
  static const Regex folders(
      R"((^|/)(\.git|\.regreen|node_modules|__pycache__|\.?venv|\.[tn]ox|\.\w+_cache|site-packages|CMakeFiles|)"
      R"([^/]+\.egg-info|\.gradle|vendor/bundle|target/(debug|release|classes|test-classes|generated-[a-z-]+))/)");
  return folders.search(path);
}

bool is_repository(const fs::path& folder) { return is_file(folder / ".git") || is_folder(folder / ".git"); }

fs::path home_folder() { return canonical_path(environment_variable("HOME")); }

}  // namespace regreen

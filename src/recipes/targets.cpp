#include "recipes/targets.h"

#include <set>

#include "propose/saved_text.h"
#include "workspace/credentials.h"

namespace regreen {
namespace {

// Extracts the ASCII from UTF-16, so that such a file is reported and not silently skipped.
std::string searchable_text(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) bytes.remove_prefix(2);
  return replace_all(bytes, {"\0", 1}, "");
}

class Finder {
 public:
  Finder(const Project& project, const FileOverlay& overlay, const TargetRules& rules)
      : project_(project), overlay_(overlay), rules_(rules) {}

  Result<> add(const std::string& name) {
    // A path in the overlay is not resolved, since on disk it may be a link or a folder.
    const std::string path =
        is_in_overlay(project_.from_root(name)) ? project_.from_root(name) : TRY(project_.resolve(name));
    if (!is_in_overlay(path) && is_folder(project_.root / path)) return add_folder(path);
    const auto text = project_.read(path, overlay_);
    if (!text || !*text) return fail(ErrorKind::usage, "{}", text ? name + ": no such file" : text.error().message);
    TRY(check_editable(name, **text));
    TRY(rules_.check(name, **text));
    take(path);
    return {};
  }

  const Strings& targets() const { return targets_; }

  // Why each path that may hold work was skipped.
  Strings omissions() const {
    Strings lines = skipped_;
    for (const auto& folder : folders_) {
      const Strings entries = project_.entries(folder);
      if (std::error_code closed; entries.empty() && !fs::is_empty(project_.root / folder, closed))
        lines.push_back(project_.shown(folder) + " has no file that git does not ignore; name the files themselves");
      for (const auto& path : entries) {
        if (auto line = why_not_entered(path)) lines.push_back(std::move(*line));
      }
      append(lines, tracked_but_skipped(folder));
    }
    return lines;
  }

 private:
  Result<> add_folder(const std::string& folder) {
    folders_.push_back(folder);
    for (const auto& path : TRY(project_.list(folder, overlay_))) {
      if (!rules_.fits_by_name(path) || !(is_in_overlay(path) || project_.is_reached_without_links(path))) continue;
      const Result<Content> bytes = project_.read(path, overlay_);
      if (!bytes) skipped_.push_back(bytes.error().message);
      if (!bytes || !*bytes || !rules_.fits_by_text(path, searchable_text(**bytes))) continue;
      const Result<> editable = check_editable(project_.shown(path), **bytes);
      if (!editable || has_secret_name(path)) {
        skipped_.push_back(editable ? project_.shown(path) + " may hold secrets; name it to include it"
                                    : editable.error().message);
        continue;
      }
      take(path);
    }
    return {};
  }

  void take(const std::string& path) {
    if (taken_.insert(path).second) targets_.push_back(path);
  }

  Strings tracked_but_skipped(const std::string& folder) const {
    Strings lines;
    // Each entry is a letter, a space and a path.
    for (const auto& entry :
         split(project_.git({"--literal-pathspecs", "ls-files", "-zt", "--", folder}).value_or(""), '\0')) {
      const std::string path = entry.substr(2);
      const bool is_sparse = entry.starts_with('S') && !is_file(project_.root / path);
      if (!(is_sparse || is_generated(path)) || taken_.contains(path) || !rules_.fits_by_name(path)) continue;
      const Result<std::string> bytes = is_sparse ? Result<std::string>("") : read_file(project_.root / path);
      if (is_sparse) {
        lines.push_back(project_.shown(path) + " is outside the sparse checkout");
      } else if (!bytes || rules_.fits_by_text(path, searchable_text(*bytes))) {
        lines.push_back(project_.shown(path) +
                        " is in a folder for installed or generated files; name it to include it");
      }
    }
    return lines;
  }

  bool is_in_overlay(const std::string& path) const { return overlay_.contains(path) && overlay_.at(path); }

  bool was_searched(const std::string& path) const {
    const auto holds_it = [&](const std::string& folder) { return folder == "." || is_within(path, folder); };
    return taken_.contains(path) || std::ranges::any_of(folders_, holds_it);
  }

  std::optional<std::string> why_not_entered(const std::string& path) const {
    const fs::path place = project_.root / path;
    std::error_code ignored;
    if (is_generated(path + "/") || !(is_folder(place) || rules_.fits_by_name(path))) return std::nullopt;
    if (fs::is_symlink(place, ignored)) {
      const auto real = project_.real_path(path);
      if (real && was_searched(*real)) return std::nullopt;
      return project_.shown(path) + (real ? " is a link; name it to follow it" : " is a link out of the project");
    }
    if (path == "." || !is_repository(place)) return std::nullopt;
    return project_.shown(path) + " is a submodule or another repository; run regreen from within it";
  }

  const Project& project_;
  const FileOverlay& overlay_;
  const TargetRules& rules_;
  Strings targets_, folders_, skipped_;
  std::set<std::string> taken_;
};

}  // namespace

Result<Strings> targets_in(const Project& project, const RecipeOptions& options, const FileOverlay& overlay,
                           const TargetRules& rules) {
  Finder finder(project, overlay, rules);
  for (const auto& name : options.files) TRY(finder.add(name));
  for (const auto& line : options.on_skip ? finder.omissions() : Strings()) options.on_skip(line);
  return finder.targets();
}

}  // namespace regreen

// Commands run in a copy of the project. It is made once, and each clear() copies only what differs.

#include <functional>
#include <set>

#include "base/interrupt.h"
#include "base/platform.h"
#include "workspace/stamp.h"
#include "workspace/tree.h"

namespace regreen {
namespace {

// Variables that may lead a test back to the original.
const Strings kPathVariables = {"PATH",     "PYTHONPATH",  "NODE_PATH",     "RUBYLIB",
                                "GEM_HOME", "VIRTUAL_ENV", "BUNDLE_GEMFILE"};

class Copy final : public Tree {
 public:
  Copy(Project project, fs::path root) : project_(std::move(project)), root_(std::move(root)) {}

  // The tests of a worktree or a submodule would otherwise reach the user's own index and branches.
  void bring_repository(const Project::GitFolders& git, const fs::path& to) {
    repository_ = std::make_unique<Copy>(Project{git.common, git.common}, to);
    git_file_ = fmt::format("gitdir: {}\n", (to / git.own.lexically_relative(git.common)).string());
  }

  Result<> clear() override {
    if (repository_) TRY(repository_->clear());
    const Descriptor no_landing = TRY(lock(project_.root, Sharing::shared));
    TRY(make_folders(root_));
    if (repository_) TRY(replace_file(root_ / ".git", git_file_, Durability::scratch));
    return for_each_difference("", [&](const fs::path& path) { return copy_afresh(path); });
  }

  Result<> put(const std::string& path, const Content& content) override {
    if (TRY(read(path)) == content) return {};
    TRY(check_stays_within(root_, path));
    return supersede(root_ / path, content, root_ / path, Durability::scratch);
  }

  fs::path root() const override { return root_; }

  Strings written() const override {
    Strings paths;
    std::ignore = for_each_difference("", [&](const fs::path& path) -> Result<> {
      const bool folder = is_folder(root_ / path) || is_folder(project_.root / path);
      if (!folder && !is_generated(path.string())) paths.push_back(path);
      return {};
    });
    return paths;
  }

  Result<Descriptor> enter(Command& command) const override {
    for (auto& argument : command.arguments) argument = retarget(argument);
    for (const auto& name : kPathVariables) {
      const auto given = command.environment.find(name);
      const auto value = given != command.environment.end() ? given->second.value_or("") : environment_variable(name);
      if (!value.empty()) command.environment[name] = retarget(value);
    }
    command.environment["PWD"] = command.folder;
    return Descriptor();
  }

 private:
  // `text` with each mention of the project's path turned to the copy's.
  std::string retarget(const std::string& text) const {
    const std::string from = project_.root;
    std::string result;
    std::size_t done = 0;
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += from.size()) {
      const bool starts = at == 0 || contains(" :='\"", text.substr(at - 1, 1));
      if (!starts || !contains("/ :;'\"", text.substr(at + from.size(), 1))) continue;
      result.append(text, done, at - done).append(root_);
      done = at + from.size();
    }
    return result.append(text, done);
  }

  // A link within the project stays within the copy, and one that leaves it still leads to the same place.
  fs::path link_target(const fs::path& path) const {
    std::error_code ignored;
    const fs::path written = fs::read_symlink(project_.root / path, ignored);
    fs::path target = (project_.root / path.parent_path() / written).lexically_normal();
    if (!is_within(target, project_.root)) {
      const fs::path real = fs::weakly_canonical(target, ignored);  // it may come back in by another link
      return is_within(real, project_.root) ? root_ / real.lexically_relative(project_.root) : target;
    }
    return written.is_relative() ? written : root_ / target.lexically_relative(project_.root);
  }

  bool same(const fs::path& path) const {
    std::error_code error;
    const fs::path original = project_.root / path;
    const fs::path copy = root_ / path;
    const fs::file_status status = fs::symlink_status(original, error);
    if (status.type() != fs::symlink_status(copy, error).type()) return false;
    if (fs::is_symlink(status)) return fs::read_symlink(copy, error) == link_target(path);
    return !fs::is_regular_file(status) || (fs::file_size(original, error) == fs::file_size(copy, error) &&
                                            fs::last_write_time(original, error) == fs::last_write_time(copy, error));
  }

  // Visits a folder before what it holds.
  Result<> for_each_difference(const fs::path& folder, const std::function<Result<>(const fs::path&)>& visit) const {
    TRY(check_interrupt());
    std::set<fs::path> paths;
    std::error_code ignored;
    for (const auto& side : {project_.root, root_}) {
      if (!folder.empty() && fs::is_symlink(side / folder, ignored)) continue;
      for (const auto& entry : fs::directory_iterator(side / folder, ignored)) {
        paths.insert(folder / entry.path().filename());
      }
    }
    paths.erase(".regreen");
    if (repository_) paths.erase(".git");
    for (const auto& path : paths) {
      if (!same(path)) TRY(visit(path));
      if (is_folder(project_.root / path) || is_folder(root_ / path)) TRY(for_each_difference(path, visit));
    }
    return {};
  }

  Result<> copy_afresh(const fs::path& path) const {
    const fs::path original = project_.root / path;
    const fs::path copy = root_ / path;
    remove_tree(copy);
    std::error_code error;
    const fs::file_status status = fs::symlink_status(original, error);
    if (fs::is_directory(status)) return make_folders(copy);
    if (fs::is_symlink(status)) {
      fs::create_symlink(link_target(path), copy, error);
    } else if (fs::is_regular_file(status) && access(original.c_str(), R_OK) == 0) {
      TRY(platform::clone_file(original, copy));
      fs::last_write_time(copy, fs::last_write_time(original, error), error);  // so that builds stay up to date
    } else {
      return {};  // gone, a socket, or as closed to the tests as it is to regreen
    }
    if (error) return fail(Fault::environment, "cannot copy {}: {}", original.string(), error.message());
    return {};
  }

  Project project_;
  fs::path root_;
  std::unique_ptr<Copy> repository_;
  std::string git_file_;
};

}  // namespace

std::unique_ptr<Tree> open_copy(const Project& project, const fs::path& scratch) {
  const auto git = project.git_folders_elsewhere();
  // A submodule's repository names its tree by a relative path, so the copies lie to each other as the originals do.
  fs::path above = project.root.parent_path();
  while (git && !is_within(git->common, above)) above = above.parent_path();
  const auto place_of = [&](const fs::path& path) { return scratch / "copy" / path.lexically_relative(above); };
  auto copy = std::make_unique<Copy>(project, place_of(project.root));
  if (git) copy->bring_repository(*git, place_of(git->common));
  return copy;
}

}  // namespace regreen

#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/process.h"
#include "base/scratch.h"
#include "workspace/project.h"
#include "workspace/tree.h"

namespace regreen {

class Journal;

enum class Isolation { automatic, overlay, copy, in_place };

// As --workspace spells it.
std::string_view name_of(Isolation isolation);

struct WorkspaceOptions {
  Isolation isolation = Isolation::automatic;
  Strings hidden_variables;
  Strings exposed_paths;
  Journal* journal = nullptr;   // where in-place keeps the originals
  int number = 0;               // from 1, where several are in use at once
  bool runs_model_code = true;  // then an automatic workspace must be confined
};

// Where one job at a time runs commands on a view of the project. Several may be open at once, except in-place.
class Workspace {
 public:
  static Result<std::unique_ptr<Workspace>> open(const Project& project, const WorkspaceOptions& options);

  // Starts afresh from the user's tree with `overlay` on top. What commands wrote is gone.
  Result<> reset(const FileOverlay& overlay);

  // Changes with each reset and release, so that a user of the workspace can tell whether its files are still in place.
  int generation() const { return generation_; }

  // Replaces some files and keeps what commands wrote, so that a build need not start over.
  Result<> amend(const FileOverlay& files);

  // Leaves the user's tree alone until the next reset, so that it can be edited or landed on. Gives lines for the user.
  Result<Strings> release();

  // Resets to `overlay` for commands that may edit any file. In place they get another workspace, away from the user's
  // tree.
  Result<> lend(const FileOverlay& overlay, const std::function<Result<>(Workspace&)>& edit);

  // Runs in the current folder unless the command names another, which is taken from root().
  Result<Exit> run(const Command& command, const Watch& watch = {});

  // A process that stays up from call to call. Whatever else is done with the workspace ends it.
  Result<Process*> resident(const Command& command);
  bool has_resident() const { return resident_.has_value(); }

  // Null unless `command` started the current resident process.
  Process* find_resident(const Command& command) const {
    return resident_ && resident_->arguments == command.arguments ? resident_->process.get() : nullptr;
  }

  // A file as commands see it now.
  Result<Content> read(const std::string& path) const { return tree_->read(path); }

  // The files that commands may have written since the reset, without generated ones.
  Strings written() const { return tree_->written(); }

  // Where to find whatever commands have written into the project.
  Places writable_places() const { return tree_->writable_places(); }

  // The user's name for what commands call by this absolute path.
  fs::path user_path(const fs::path& path) const;

  // Whether commands cannot reach this absolute path, although the user can.
  Result<bool> hides(const fs::path& path);

  const Strings& hidden_variables() const { return options_.hidden_variables; }

  // What keeps commands from writing outside the workspace: "bubblewrap", "Landlock", or empty.
  std::string_view confinement() const { return confinement_; }

  // Why an automatic workspace is no overlay.
  const std::string& why_no_overlay() const { return why_no_overlay_; }

  const Project& project() const { return project_; }
  Isolation isolation() const { return isolation_; }

  // The project's root as commands see it.
  fs::path root() const { return tree_->root(); }

  // A folder outside the project that has the same path for regreen and for commands. Resets leave it alone.
  fs::path exchange() const { return scratch_.path() / "exchange"; }

 private:
  Workspace(Project project, WorkspaceOptions options, Scratch scratch)
      : project_(std::move(project)), options_(std::move(options)), scratch_(std::move(scratch)) {}

  struct Running {
    Descriptor hold;  // first, so that it outlasts the process
    std::unique_ptr<Process> process;
    Strings arguments;
  };

  Result<> open_tree();
  Result<> open_confined_copy();
  Result<Running> start(Command command, Process::Streams streams);

  Project project_;
  WorkspaceOptions options_;
  Scratch scratch_;
  std::string_view confinement_;
  std::string why_no_overlay_;
  Isolation isolation_ = Isolation::automatic;
  Environment environment_;
  std::unique_ptr<Tree> tree_;
  std::optional<Running> resident_;
  std::unique_ptr<Workspace> aside_;
  Strings notices_;
  int generation_ = 0;
};

}  // namespace regreen

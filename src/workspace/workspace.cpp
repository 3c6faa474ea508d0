#include "workspace/workspace.h"

#include "workspace/build_daemons.h"
#include "workspace/credentials.h"
#include "workspace/mounts.h"
#include "workspace/moves.h"
#include "workspace/swap.h"

namespace regreen {

namespace {

// The modes of moved files, so that a moved script stays executable.
Modes modes_of_moved_files(const Project& project, const FileOverlay& files) {
  ChangeSet change;
  for (const auto& [path, content] : files) {
    const fs::path original = original_of(project, path);
    if (content && !is_file(original)) change[path].after = content;
    if (const auto before = content ? Content() : read_if_present(original); before && *before)
      change[path].before = *before;
  }
  return modes_after_moves(project, change);
}

bool is_full(const fs::path& folder) {
  constexpr std::uintmax_t kMinFreeBytes = 64 << 10;
  std::error_code unknown;
  const fs::space_info space = fs::space(folder, unknown);
  return !unknown && space.capacity > 0 && space.available < kMinFreeBytes;
}

}  // namespace

std::string_view name_of(Isolation isolation) {
  constexpr std::array kNames = {"auto", "overlay", "copy", "in-place"};
  return kNames.at(static_cast<std::size_t>(isolation));
}

Result<std::unique_ptr<Workspace>> Workspace::open(const Project& project, const WorkspaceOptions& options) {
  TRY(check_exposed_paths(project, options.exposed_paths));
  Scratch scratch = TRY(Scratch::create());
  std::unique_ptr<Workspace> workspace(new Workspace(project, options, std::move(scratch)));
  workspace->environment_ = private_build_daemons(workspace->shared_folder() / "daemons");
  for (const auto& name : options.hidden_variables) workspace->environment_[name] = std::nullopt;
  workspace->environment_[workspace->scratch_.marker()] = "1";
  // The same values as parallel_tests sets, for projects that put this variable in their database names.
  if (options.number > 0)
    workspace->environment_["TEST_ENV_NUMBER"] = options.number > 1 ? std::to_string(options.number) : "";
  TRY(make_folders(workspace->shared_folder()));
  TRY(workspace->open_tree());
  return workspace;
}

Result<> Workspace::open_tree() {
  if (options_.isolation == Isolation::in_place) {
    isolation_ = Isolation::in_place;
    tree_ = open_in_place(project_, *options_.journal);
    return {};
  }
  if (is_within(scratch_.path(), project_.root)) {
    return fail(ErrorKind::environment, "the temporary folder {} is inside the project; point TMPDIR outside it",
                scratch_.path().parent_path().string());
  }
  if (options_.isolation == Isolation::copy) return open_confined_copy();
  auto overlay = open_overlay(project_, scratch_.path(), shared_folder(), options_.exposed_paths);
  if (overlay || options_.isolation == Isolation::overlay || overlay.error().kind == ErrorKind::interrupted) {
    isolation_ = Isolation::overlay;
    confinement_ = "bubblewrap";
    tree_ = TRY(std::move(overlay));
    return {};
  }
  why_no_overlay_ = overlay.error().message;
  if (!options_.exposed_paths.empty() && open_overlay(project_, scratch_.path(), shared_folder(), {}))
    return fail(ErrorKind::usage, "--expose: {}", why_no_overlay_);
  return open_confined_copy();
}

Result<> Workspace::open_confined_copy() {
  Confinement confinement = TRY(Confinement::open(project_, scratch_.path(), options_.exposed_paths));
  if (confinement.refuses_every_write()) {
    confinement_ = confinement.name();
  } else if (options_.isolation == Isolation::automatic && options_.runs_model_code) {
    return fail(ErrorKind::usage,
                "nothing on this machine can keep a model's code from writing outside its workspace. Install a "
                "bubblewrap that works here, or use Linux 6.2 or later with Landlock. To run that code unconfined, "
                "as in a container that holds nothing else, give --workspace copy");
  }
  isolation_ = Isolation::copy;
  tree_ = TRY(open_copy(project_, scratch_.path(), options_.exposed_paths, std::move(confinement)));
  return {};
}

Result<> Workspace::reset(const FileOverlay& overlay) {
  persistent_.reset();
  ++generation_;
  TRY(tree_->clear());
  return amend(overlay);
}

Result<> Workspace::amend(const FileOverlay& files) {
  persistent_.reset();
  const Modes modes = modes_of_moved_files(project_, files);
  for (const auto& [path, content] : files)
    TRY(tree_->put(path, content, modes.contains(path) ? modes.at(path) : Mode()));
  return {};
}

Result<Strings> Workspace::release() {
  persistent_.reset();
  ++generation_;
  append(notices_, TRY(tree_->release()));
  return std::exchange(notices_, {});
}

Result<> Workspace::run_edit(const FileOverlay& overlay, const std::function<Result<>(Workspace&)>& edit) {
  if (isolation_ != Isolation::in_place) {
    TRY(reset(overlay));
    return edit(*this);
  }
  notices_ = TRY(release());
  // A user who chose in-place has already opted out of confinement.
  if (!edit_workspace_) {
    edit_workspace_ = TRY(open(project_, {.hidden_variables = options_.hidden_variables,
                                          .exposed_paths = options_.exposed_paths,
                                          .runs_model_code = false}));
  }
  TRY(edit_workspace_->run_edit(overlay, edit));
  return reset(overlay);
}

Result<Exit> Workspace::run(const Command& command, const Watch& watch) {
  const Running running = TRY(start(command, Process::Streams::merged));
  Exit exit = TRY(running.process->wait(watch));
  // A failure caused by a full disk says nothing about the code.
  if (!exit.ok() && is_full(scratch_.path())) return fail(ErrorKind::environment, "{}", temporary_folder_is_full());
  return exit;
}

Result<bool> Workspace::hides(const fs::path& path) {
  const fs::path real = canonical_path(path);
  if (real.empty() || isolation_ == Isolation::in_place || is_within(real, project_.root) ||
      is_within(real, scratch_.path()))
    return false;
  const auto contains_path = [&](const fs::path& secret) { return is_within(real, secret); };
  if (std::ranges::any_of(home_credentials(project_, options_.exposed_paths), contains_path)) return true;
  persistent_.reset();
  return tree_->lacks(path);
}

fs::path Workspace::user_path(const fs::path& path) const {
  // A copy's path is a prefix followed by the project's absolute path.
  const std::string copy = root(), name = path.lexically_normal();
  const std::string mirror_root = copy.substr(0, copy.size() - project_.root.string().size());
  return !mirror_root.empty() && is_within(name, mirror_root) ? name.substr(mirror_root.size()) : name;
}

Result<Process*> Workspace::persistent_process(const Command& command) {
  if (!persistent_ || persistent_->arguments != command.arguments || !persistent_->process->running()) {
    persistent_ = TRY(start(command, Process::Streams::interactive));
  }
  return persistent_->process.get();
}

Result<Workspace::Running> Workspace::start(Command command, Process::Streams streams) {
  persistent_.reset();  // an overlay's upper layer can be mounted only once at a time
  Running running{.arguments = command.arguments};
  if (command.folder.empty()) command.folder = project_.folder.lexically_relative(project_.root);
  command.folder = (root() / command.folder).lexically_normal();
  for (const auto& [name, value] : environment_) command.environment[name] = value;
  running.tree_lock = TRY(tree_->enter(command));
  running.process = TRY(Process::start(command, streams));
  return running;
}

}  // namespace regreen

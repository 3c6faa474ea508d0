#include "workspace/workspace.h"

#include "workspace/mounts.h"

namespace regreen {

std::string_view name_of(Isolation isolation) {
  constexpr std::array kNames = {"auto", "overlay", "copy", "in-place"};
  return kNames.at(static_cast<std::size_t>(isolation));
}

Result<std::unique_ptr<Workspace>> Workspace::open(const Project& project, const WorkspaceOptions& options) {
  TRY(check_exposed_paths(project, options.exposed_paths));
  std::unique_ptr<Workspace> workspace(new Workspace(project, TRY(Scratch::create())));
  for (const auto& name : options.hidden_variables) workspace->environment_[name] = std::nullopt;
  workspace->environment_[workspace->scratch_.marker()] = "1";
  // As parallel_tests sets it, for projects that name their databases by it.
  if (options.number > 0)
    workspace->environment_["TEST_ENV_NUMBER"] = options.number > 1 ? std::to_string(options.number) : "";
  TRY(make_folders(workspace->exchange()));
  TRY(workspace->plant_tree(options));
  return workspace;
}

Result<> Workspace::plant_tree(const WorkspaceOptions& options) {
  if (options.isolation == Isolation::in_place) {
    isolation_ = Isolation::in_place;
    tree_ = open_in_place(project_, *options.journal);
    return {};
  }
  if (is_within(scratch_.path(), project_.root)) {
    return fail(Fault::environment, "the temporary folder {} is inside the project; point TMPDIR outside it",
                scratch_.path().parent_path().string());
  }
  if (options.isolation != Isolation::copy) {
    auto overlay = open_overlay(project_, scratch_.path(), exchange(), options.exposed_paths);
    if (overlay || options.isolation == Isolation::overlay || overlay.error().fault == Fault::interrupted) {
      isolation_ = Isolation::overlay;
      tree_ = TRY(std::move(overlay));
      return {};
    }
    // A copy protects less, so only a machine that has no overlays gets one unasked.
    if (!options.exposed_paths.empty() && open_overlay(project_, scratch_.path(), exchange(), {})) {
      return fail(Fault::usage, "--expose: {}", overlay.error().message);
    }
  }
  isolation_ = Isolation::copy;
  tree_ = open_copy(project_, scratch_.path());
  return {};
}

Result<> Workspace::reset(const View& view) {
  resident_.reset();
  TRY(tree_->clear());
  return amend(view);
}

Result<> Workspace::amend(const View& files) {
  resident_.reset();
  for (const auto& [path, content] : files) TRY(tree_->put(path, content));
  return {};
}

Result<Strings> Workspace::release() {
  resident_.reset();
  append(notices_, TRY(tree_->release()));
  return std::exchange(notices_, {});
}

Result<> Workspace::lend(const View& view, const std::function<Result<>(Workspace&)>& edit) {
  if (isolation_ != Isolation::in_place) {
    TRY(reset(view));
    return edit(*this);
  }
  notices_ = TRY(release());
  if (!aside_) aside_ = TRY(open(project_, {}));
  aside_->environment_ = environment_;
  TRY(aside_->lend(view, edit));
  return reset(view);
}

Result<Exit> Workspace::run(const Command& command, const Watch& watch) {
  const Running running = TRY(start(command, Process::Streams::merged));
  return running.process->wait(watch);
}

Result<Process*> Workspace::resident(const Command& command) {
  if (!resident_ || resident_->arguments != command.arguments || !resident_->process->running()) {
    resident_ = TRY(start(command, Process::Streams::interactive));
  }
  return resident_->process.get();
}

Result<Workspace::Running> Workspace::start(Command command, Process::Streams streams) {
  resident_.reset();  // an overlay's upper layer takes one mount at a time
  Running running{.arguments = command.arguments};
  if (command.folder.empty()) command.folder = project_.folder.lexically_relative(project_.root);
  command.folder = (root() / command.folder).lexically_normal();
  for (const auto& [name, value] : environment_) command.environment[name] = value;
  running.hold = TRY(tree_->enter(command));
  running.process = TRY(Process::start(command, streams));
  return running;
}

}  // namespace regreen
